//! The work that a pipeline does with each record.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::event::Report;
use super::record::Record;
use super::turns::Turns;
use crate::stream::{Batch, Format};

/// The part of a run that turns records into output, on the parser threads.
pub(crate) trait Job: Send + Sync + 'static {
    /// What the job accumulates for one chunk.
    type Output: Default + Send + 'static;

    /// The point in a game from which the job continues after it has ended a chunk.
    type Cursor: Send;

    /// Whether the job reads the records. If not, a game that its tags select is only counted.
    const READS_RECORDS: bool = true;

    /// Whether the job also receives the records that the query does not select, as one that
    /// rewrites the text of a batch must.
    const READS_UNSELECTED_RECORDS: bool = false;

    /// Returns whether the job reads [`Context::first_record_index`]. With several threads, the
    /// records of each batch are then counted before they are parsed.
    fn needs_record_numbers(&self) -> bool {
        false
    }

    /// Adds `record` to the output, from `cursor` on if there is one.
    ///
    /// To bound the output, a job may break within a game. The output so far then becomes a chunk,
    /// and the next call has the same game and that cursor. It must not break within a line.
    fn process_record(
        &self,
        record: Record<'_>,
        cursor: Option<Self::Cursor>,
        context: &mut Context<'_, Self::Output>,
    ) -> ControlFlow<Self::Cursor>;

    /// Empties `output` for another chunk. Overriding it lets that chunk reuse the allocations.
    fn clear_output(output: &mut Self::Output) {
        *output = Default::default();
    }

    /// Is called last for each chunk.
    fn finish_chunk(&self, _context: &mut Context<'_, Self::Output>) {}
}

/// The state of a job within one chunk.
pub(crate) struct Context<'a, T> {
    pub output: T,
    pub report: Report,
    pub batch: &'a Batch,
    /// The format of `batch`. With UCI, the source of a record is PGN that is not in the batch.
    pub format: Format,
    pub source_index: usize,
    /// The number of records of the source before `batch`, if the job needs record numbers.
    pub first_record_index: usize,
    pub(super) batch_index: usize,
    pub(super) turns: &'a Turns,
}

impl<T> Context<'_, T> {
    /// Blocks until the job has finished all earlier batches, so that what it does next to shared
    /// state does not depend on the number of threads.
    #[cfg_attr(not(feature = "export"), expect(dead_code, reason = "only `export` shares state"))]
    pub fn wait_for_earlier_batches(&self) {
        self.turns.wait_until_current(self.batch_index);
    }
}

/// The job that has no output.
pub(super) struct Ignore;

impl Job for Ignore {
    type Output = ();
    type Cursor = ();

    const READS_RECORDS: bool = false;

    fn process_record(
        &self,
        _: Record<'_>,
        _: Option<()>,
        _: &mut Context<'_, ()>,
    ) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// The job of [`Pipeline::fold`](super::Pipeline::fold).
pub(super) struct Fold<F, T>(F, PhantomData<fn() -> T>);

impl<F, T> Fold<F, T> {
    pub fn new(fold: F) -> Self {
        Self(fold, PhantomData)
    }
}

impl<F, T> Job for Fold<F, T>
where
    F: Fn(&mut T, Record<'_>) + Send + Sync + 'static,
    T: Default + Send + 'static,
{
    type Output = T;
    type Cursor = ();

    #[inline]
    fn process_record(
        &self,
        record: Record<'_>,
        _: Option<()>,
        context: &mut Context<'_, T>,
    ) -> ControlFlow<()> {
        (self.0)(&mut context.output, record);
        ControlFlow::Continue(())
    }
}
