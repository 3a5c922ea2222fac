// Vectors and matrices of three colour channels. They are inline, since fitting does little else.
#pragma once

typedef struct {
    double at[3];
} Triple;

typedef struct {
    double at[3][3];
} Matrix3;

// Returns the dot product.
static inline double triple_dot(Triple one, Triple other)
{
    return one.at[0] * other.at[0] + one.at[1] * other.at[1] + one.at[2] * other.at[2];
}

// Returns one + scale * other.
static inline Triple triple_plus(Triple one, double scale, Triple other)
{
    return (Triple){{one.at[0] + scale * other.at[0], one.at[1] + scale * other.at[1],
                     one.at[2] + scale * other.at[2]}};
}

// Returns the product, channel by channel.
static inline Triple triple_times(Triple one, Triple other)
{
    return (Triple){{one.at[0] * other.at[0], one.at[1] * other.at[1], one.at[2] * other.at[2]}};
}

// Returns the matrix with row i and column i scaled by factors[i].
static inline Matrix3 matrix_scaled_by(const Matrix3 *matrix, Triple factors)
{
    Matrix3 scaled = *matrix;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            scaled.at[i][j] *= factors.at[i] * factors.at[j];
    return scaled;
}

// Returns the outer product of a vector with itself.
static inline Matrix3 matrix_outer(Triple vector)
{
    return matrix_scaled_by(&(Matrix3){{{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}}, vector);
}

// Returns the covariance of noise that each channel has on its own, plus noise that all three
// share.
static inline Matrix3 matrix_of_noise(double own_deviation, double shared_deviation)
{
    Matrix3 matrix = matrix_outer((Triple){{shared_deviation, shared_deviation, shared_deviation}});
    for (int i = 0; i < 3; i++)
        matrix.at[i][i] += own_deviation * own_deviation;
    return matrix;
}

// Adds scale * matrix to `sum`.
static inline void matrix_add(Matrix3 *sum, double scale, const Matrix3 *matrix)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum->at[i][j] += scale * matrix->at[i][j];
}

// Returns the product of a matrix and a vector.
static inline Triple matrix_times(const Matrix3 *matrix, Triple vector)
{
    const double(*m)[3] = matrix->at;
    const double *v = vector.at;
    return (Triple){{m[0][0] * v[0] + m[0][1] * v[1] + m[0][2] * v[2],
                     m[1][0] * v[0] + m[1][1] * v[1] + m[1][2] * v[2],
                     m[2][0] * v[0] + m[2][1] * v[1] + m[2][2] * v[2]}};
}

// Returns the vector's squared Mahalanobis length under a precision matrix.
static inline double matrix_squared_length(const Matrix3 *precision, Triple vector)
{
    return triple_dot(vector, matrix_times(precision, vector));
}

// Fills `inverse` for a symmetric, positive definite matrix, and returns the matrix's determinant.
static inline double matrix_invert(const Matrix3 *matrix, Matrix3 *inverse)
{
    const double(*m)[3] = matrix->at;
    Matrix3 cofactors;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            cofactors.at[i][j] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                                 m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
    double determinant = 0;
    for (int j = 0; j < 3; j++)
        determinant += m[0][j] * cofactors.at[0][j];
    *inverse = (Matrix3){0};
    matrix_add(inverse, 1 / determinant, &cofactors);
    return determinant;
}

// Returns left * right.
static inline Matrix3 matrix_product(const Matrix3 *left, const Matrix3 *right)
{
    Matrix3 product;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            product.at[i][j] = left->at[i][0] * right->at[0][j] + left->at[i][1] * right->at[1][j] +
                               left->at[i][2] * right->at[2][j];
    return product;
}
