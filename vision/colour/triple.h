// Vectors and matrices of three channels.
#pragma once

typedef struct {
    double at[3];
} Triple;

typedef struct {
    double at[3][3];
} Matrix;

double triple_dot(Triple one, Triple other);
// one + scale * other
Triple triple_plus(Triple one, double scale, Triple other);

// The covariance of noise that each channel has on its own, plus noise that all three share.
Matrix matrix_of_noise(double own_deviation, double shared_deviation);
Matrix matrix_outer(Triple vector);
// Scales row and column i by factors[i].
Matrix matrix_scaled_by(const Matrix *matrix, Triple factors);
void matrix_add(Matrix *sum, double scale, const Matrix *matrix);
Triple matrix_times(const Matrix *matrix, Triple vector);
double matrix_squared_length(const Matrix *precision, Triple vector);
// For a symmetric, positive definite matrix. Returns its determinant.
double matrix_invert(const Matrix *matrix, Matrix *inverse);
