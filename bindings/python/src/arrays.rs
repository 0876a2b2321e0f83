//! numpy's arrays, read and written where they lie.

use numpy::{Element, PyArray1, PyReadonlyArray1, PyReadwriteArrayDyn};
use pick3d::{Component, HitColumns, Strided};
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::names::choose;

/// Rows of numbers: their bytes, their type, how many there are, and the stride.
#[derive(FromPyObject)]
pub(crate) struct Rows<'py>(PyReadonlyArray1<'py, u8>, String, usize, usize);

impl Rows<'_> {
    pub(crate) fn count(&self) -> usize {
        self.2
    }

    pub(crate) fn is_f32(&self) -> bool {
        self.1 == "f4"
    }

    pub(crate) fn strided(&self) -> Result<Strided<'_>> {
        self.reader().map(|reader| reader.strided(0, reader.count))
    }

    pub(crate) fn reader(&self) -> Result<RowReader<'_>> {
        let types = [("f4", Component::F32), ("f8", Component::F64), ("i8", Component::I64)];
        let component = choose("an array's type", &self.1, &types)?;
        Ok(RowReader { bytes: slice(&self.0)?, component, count: self.2, stride: self.3 })
    }
}

/// [`Rows`] that can go to other threads.
#[derive(Clone, Copy)]
pub(crate) struct RowReader<'a> {
    bytes: &'a [u8],
    component: Component,
    pub(crate) count: usize,
    stride: usize,
}

impl<'a> RowReader<'a> {
    pub(crate) fn strided(&self, first: usize, count: usize) -> Strided<'a> {
        Strided::new(&self.bytes[first * self.stride..], self.component, count, self.stride)
    }
}

pub(crate) fn slice<'a, T: Element>(array: &'a PyReadonlyArray1<'_, T>) -> Result<&'a [T]> {
    array.as_slice().map_err(Error::value)
}

/// Becomes a flat numpy array, without a copy.
pub(crate) struct Array<T>(pub(crate) Vec<T>);

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl Array<i64> {
    pub(crate) fn of_indices(indices: impl IntoIterator<Item = u32>) -> Self {
        indices.into_iter().map(i64::from).collect()
    }
}

impl<'py, T: Element> IntoPyObject<'py> for Array<T> {
    type Target = PyArray1<T>;
    type Output = Bound<'py, PyArray1<T>>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(PyArray1::from_vec(py, self.0))
    }
}

type Column<'py, T> = Option<PyReadwriteArrayDyn<'py, T>>;

/// The arrays that a batch fills. Python allocates them, so that too large a batch is a `MemoryError`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Columns<'py> {
    object: Column<'py, u64>,
    tag: Column<'py, u64>,
    distance: Column<'py, f64>,
    point: Column<'py, f64>,
    normal: Column<'py, f64>,
    face: Column<'py, u32>,
    vertices: Column<'py, u32>,
    barycentric: Column<'py, f64>,
    group: Column<'py, u32>,
    section: Column<'py, u32>,
    edge: Column<'py, u32>,
    vertex: Column<'py, u32>,
}

impl Columns<'_> {
    pub(crate) fn borrow(&mut self) -> Result<HitColumns<'_>> {
        let mut columns = HitColumns::default();
        columns.object = numbers(&mut self.object)?;
        columns.tag = numbers(&mut self.tag)?;
        columns.distance = numbers(&mut self.distance)?;
        columns.point = vectors(&mut self.point)?;
        columns.normal = vectors(&mut self.normal)?;
        columns.face = numbers(&mut self.face)?;
        columns.vertices = vectors(&mut self.vertices)?;
        columns.barycentric = vectors(&mut self.barycentric)?;
        columns.group = numbers(&mut self.group)?;
        columns.section = numbers(&mut self.section)?;
        columns.edge = vectors(&mut self.edge)?;
        columns.vertex = numbers(&mut self.vertex)?;
        Ok(columns)
    }
}

fn numbers<'a, T: Element>(column: &'a mut Column<'_, T>) -> Result<Option<&'a mut [T]>> {
    column.as_mut().map(|array| array.as_slice_mut().map_err(Error::value)).transpose()
}

fn vectors<'a, T: Element, const N: usize>(
    column: &'a mut Column<'_, T>,
) -> Result<Option<&'a mut [[T; N]]>> {
    Ok(numbers(column)?.map(|numbers| numbers.as_chunks_mut().0))
}
