//! A parallel map that keeps the order of its input.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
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
    thread::scope(|scope| {
        let spawn = |worker| _ = scope.spawn(worker);
        let map_once = |item| std::iter::once(map(item));
        OrderedMap::new(items, thread_count, map_once, spawn).try_for_each(consume)
    })
}

/// The results of a flat map that runs on worker threads, in the order of its items.
///
/// The workers are a bounded number of results ahead of the iterator, and stop when it is dropped.
#[derive(Debug)]
pub(crate) struct OrderedMap<U> {
    /// One channel for each item, in the order of the items. `None` after the last result.
    queue: Option<Receiver<Receiver<Message<U>>>>,
    current: Option<Receiver<Message<U>>>,
}

#[derive(Debug)]
enum Message<U> {
    /// A result, and whether it is the last of its item.
    Result(Option<U>, bool),
    EndOfItems,
}

impl<U: Send> OrderedMap<U> {
    /// Passes `thread_count` workers to `spawn`, which must run each on a thread of its own.
    pub fn new<'a, T, I: Iterator<Item = U>>(
        items: impl Iterator<Item = T> + Send + 'a,
        thread_count: NonZeroUsize,
        map: impl Fn(T) -> I + Send + Sync + 'a,
        mut spawn: impl FnMut(Box<dyn FnOnce() + Send + 'a>),
    ) -> Self
    where
        U: 'a,
    {
        let (queue_sender, queue) = mpsc::sync_channel(2 * thread_count.get() + 4);
        let shared = Arc::new((Mutex::new((items.fuse(), queue_sender)), map));
        for shared in std::iter::repeat_n(shared, thread_count.get()) {
            // It returns `None` at the end of the items, or if the iterator has been dropped.
            let map_next_item = move || {
                let (source, map) = &*shared;
                let (sender, receiver) = mpsc::sync_channel(1);
                let item = {
                    let (items, queue_sender) = &mut *source.lock().ok()?;
                    queue_sender.send(receiver).ok()?;
                    items.next()
                };
                let Some(item) = item else {
                    return sender.send(Message::EndOfItems).ok().and(None);
                };
                let mut results = map(item).peekable();
                loop {
                    let (result, is_last) = (results.next(), results.peek().is_none());
                    sender.send(Message::Result(result, is_last)).ok()?;
                    if is_last {
                        return Some(());
                    }
                }
            };
            spawn(Box::new(move || while map_next_item().is_some() {}));
        }
        Self { queue: Some(queue), current: None }
    }
}

impl<U> Iterator for OrderedMap<U> {
    type Item = U;

    fn next(&mut self) -> Option<U> {
        loop {
            let queue = self.queue.as_ref()?;
            let receiver = self.current.take().map_or_else(|| queue.recv(), Ok);
            // Ending here instead would pass the results so far off as complete.
            let (message, receiver) = receiver
                .and_then(|receiver| Ok((receiver.recv()?, receiver)))
                .expect("a worker thread has panicked");
            match message {
                Message::Result(result, is_last) => {
                    self.current = (!is_last).then_some(receiver);
                    if result.is_some() {
                        return result;
                    }
                }
                Message::EndOfItems => self.queue = None,
            }
        }
    }
}
