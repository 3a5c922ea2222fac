// Arithmetic on three channels.
#include "vision/colour/triple.h"

double triple_dot(Triple one, Triple other)
{
    return one.at[0] * other.at[0] + one.at[1] * other.at[1] + one.at[2] * other.at[2];
}

Triple triple_plus(Triple one, double scale, Triple other)
{
    for (int i = 0; i < 3; i++)
        one.at[i] += scale * other.at[i];
    return one;
}

Matrix matrix_of_noise(double own_deviation, double shared_deviation)
{
    Matrix matrix = matrix_outer((Triple){{shared_deviation, shared_deviation, shared_deviation}});
    for (int i = 0; i < 3; i++)
        matrix.at[i][i] += own_deviation * own_deviation;
    return matrix;
}

Matrix matrix_outer(Triple vector)
{
    return matrix_scaled_by(&(Matrix){{{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}}, vector);
}

Matrix matrix_scaled_by(const Matrix *matrix, Triple factors)
{
    Matrix scaled = *matrix;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            scaled.at[i][j] *= factors.at[i] * factors.at[j];
    return scaled;
}

void matrix_add(Matrix *sum, double scale, const Matrix *matrix)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum->at[i][j] += scale * matrix->at[i][j];
}

Triple matrix_times(const Matrix *matrix, Triple vector)
{
    Triple product = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            product.at[i] += matrix->at[i][j] * vector.at[j];
    return product;
}

double matrix_squared_length(const Matrix *precision, Triple vector)
{
    return triple_dot(vector, matrix_times(precision, vector));
}

double matrix_invert(const Matrix *matrix, Matrix *inverse)
{
    const double(*m)[3] = matrix->at;
    Matrix cofactors;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            cofactors.at[i][j] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                                 m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
    double determinant = 0;
    for (int j = 0; j < 3; j++)
        determinant += m[0][j] * cofactors.at[0][j];
    *inverse = (Matrix){0};
    matrix_add(inverse, 1 / determinant, &cofactors);
    return determinant;
}
