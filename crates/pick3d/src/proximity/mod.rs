//! Nearest points, distances and moving balls.
