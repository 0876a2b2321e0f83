//! The functions of `pick3d.h`.
