//! A parallel map that keeps the order of its input.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

/// Applies `map` to `items` on `thread_count` threads, and passes the results to `consume` on the
/// calling thread, in the order of `items`.
///
/// At most `2 * thread_count + 6` results exist at a time, so `items` may be endless. With a
/// `thread_count` of 1 no thread is spawned.
///
/// # Errors
/// Returns the first error of `consume`, after which no more items are requested.
///
/// # Panics
/// Panics if `items`, `map` or `consume` panics.
///
/// ```
/// use std::num::NonZeroUsize;
/// use stamma::{Options, fen, stream::{Batches, ReadError, map_in_order}};
///
/// let file = "4k3/8/8/8/8/8/8/4K3 w - - 0 1\n".repeat(10_000);
/// let mut line_count = 0;
/// map_in_order(
///     Batches::of_lines(file.as_bytes(), Options::new()),
///     NonZeroUsize::new(2).unwrap(),
///     |batch| batch.map(|batch| fen::Lines::in_batch(&batch, Options::new()).count()),
///     |count| count.map(|count| line_count += count),
/// )?;
/// assert_eq!(line_count, 10_000);
/// # Ok::<(), ReadError>(())
/// ```
pub fn map_in_order<T, U: Send, E>(
    items: impl Iterator<Item = T> + Send,
    thread_count: NonZeroUsize,
    map: impl Fn(T) -> U + Sync,
    consume: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    if thread_count.get() == 1 {
        return items.map(map).try_for_each(consume);
    }
    // Each item gets a channel for its result. The receivers are queued in the order of the items.
    let (queue_sender, queue) = mpsc::sync_channel(2 * thread_count.get() + 4);
    let shared = Arc::new(Mutex::new((items.fuse(), queue_sender)));
    thread::scope(|scope| {
        for shared in std::iter::repeat_n(shared, thread_count.get()) {
            let map = &map;
            scope.spawn(move || {
                let take_item = || {
                    let (items, queue_sender) = &mut *shared.lock().ok()?;
                    let (sender, receiver) = mpsc::sync_channel(1);
                    queue_sender.send(receiver).ok()?;
                    Some((items.next()?, sender))
                };
                while let Some((item, sender)) = take_item()
                    && sender.send(map(item)).is_ok()
                {}
            });
        }
        // A sender is dropped without a result at the end of `items`, or by a panic.
        queue.into_iter().map_while(|receiver| receiver.recv().ok()).try_for_each(consume)
    })
}
