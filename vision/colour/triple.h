// Vectors and matrices of three channels. Inline, since fitting does little else.
#pragma once

typedef struct {
    double at[3];
} Triple;

typedef struct {
    double at[3][3];
} Matrix;

static inline double triple_dot(Triple one, Triple other)
{
    return one.at[0] * other.at[0] + one.at[1] * other.at[1] + one.at[2] * other.at[2];
}

// one + scale * other
static inline Triple triple_plus(Triple one, double scale, Triple other)
{
    return (Triple){{one.at[0] + scale * other.at[0], one.at[1] + scale * other.at[1],
                     one.at[2] + scale * other.at[2]}};
}

static inline Triple triple_times(Triple one, Triple other)
{
    return (Triple){{one.at[0] * other.at[0], one.at[1] * other.at[1], one.at[2] * other.at[2]}};
}

// Scales row and column i by factors[i].
static inline Matrix matrix_scaled_by(const Matrix *matrix, Triple factors)
{
    Matrix scaled = *matrix;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            scaled.at[i][j] *= factors.at[i] * factors.at[j];
    return scaled;
}

static inline Matrix matrix_outer(Triple vector)
{
    return matrix_scaled_by(&(Matrix){{{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}}, vector);
}

// The covariance of noise that each channel has on its own, plus noise that all three share.
static inline Matrix matrix_of_noise(double own_deviation, double shared_deviation)
{
    Matrix matrix = matrix_outer((Triple){{shared_deviation, shared_deviation, shared_deviation}});
    for (int i = 0; i < 3; i++)
        matrix.at[i][i] += own_deviation * own_deviation;
    return matrix;
}

static inline void matrix_add(Matrix *sum, double scale, const Matrix *matrix)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum->at[i][j] += scale * matrix->at[i][j];
}

static inline Triple matrix_times(const Matrix *matrix, Triple vector)
{
    const double(*m)[3] = matrix->at;
    const double *v = vector.at;
    return (Triple){{m[0][0] * v[0] + m[0][1] * v[1] + m[0][2] * v[2],
                     m[1][0] * v[0] + m[1][1] * v[1] + m[1][2] * v[2],
                     m[2][0] * v[0] + m[2][1] * v[1] + m[2][2] * v[2]}};
}

static inline double matrix_squared_length(const Matrix *precision, Triple vector)
{
    return triple_dot(vector, matrix_times(precision, vector));
}

// For a symmetric, positive definite matrix. Returns its determinant.
static inline double matrix_invert(const Matrix *matrix, Matrix *inverse)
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

static inline Matrix matrix_product(const Matrix *left, const Matrix *right)
{
    Matrix product;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            product.at[i][j] = left->at[i][0] * right->at[0][j] + left->at[i][1] * right->at[1][j] +
                               left->at[i][2] * right->at[2][j];
    return product;
}
