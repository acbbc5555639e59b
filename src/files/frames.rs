//! Cutting a stream of bytes into lines or messages, however its reads are split or joined.

use std::io::{BufRead, ErrorKind};

/// An iterator over the frames of a stream. A frame of more than `max_len` bytes is returned as
/// soon as it is that long, and the rest of it is skipped without being stored. A read error counts
/// as the end of the stream.
pub struct Frames<R> {
    input: R,
    is_separator: fn(&u8) -> bool,
    max_len: usize,
    keeps_unfinished: bool,
    is_skipping: bool,
    /// Whether the last frame ended with CR. An LF that follows belongs to the same line end.
    follows_return: bool,
}

impl<R: BufRead> Frames<R> {
    /// Lines end with CR, LF or both, or with the stream.
    pub fn lines(input: R, max_len: usize) -> Self {
        let is_separator = |byte: &u8| matches!(byte, b'\n' | b'\r');
        Self {
            input,
            is_separator,
            max_len,
            keeps_unfinished: true,
            is_skipping: false,
            follows_return: false,
        }
    }

    /// Messages end with NUL. An unfinished message at the end of the stream is dropped.
    pub(crate) fn messages(input: R, max_len: usize) -> Self {
        Self {
            input,
            is_separator: |&byte| byte == 0,
            max_len,
            keeps_unfinished: false,
            is_skipping: false,
            follows_return: false,
        }
    }
}

impl<R: BufRead> Iterator for Frames<R> {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let mut frame = Vec::new();
        while frame.len() <= self.max_len {
            let available = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) | Err(_) => {
                    return (self.keeps_unfinished && !frame.is_empty()).then_some(frame);
                }
                Ok(available) => available,
            };
            if std::mem::take(&mut self.follows_return) && available[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = available.iter().position(self.is_separator);
            self.follows_return = end.is_some_and(|end| available[end] == b'\r');
            if !self.is_skipping {
                frame.extend(&available[..end.unwrap_or(available.len())]);
            }
            let used = end.map_or(available.len(), |end| end + 1);
            self.input.consume(used);
            if end.is_some() && !std::mem::take(&mut self.is_skipping) {
                return Some(frame);
            }
        }
        self.is_skipping = true;
        Some(frame)
    }
}

/// A frame, and when it arrived.
pub type Stamped = (std::time::Instant, Vec<u8>);

impl<R: BufRead + Send + 'static> Frames<R> {
    /// Reads on a thread of its own, so that the receiver can wait with a deadline. The channel is
    /// short, which holds back a sender that floods it.
    pub fn on_thread(self) -> std::io::Result<crossbeam_channel::Receiver<Stamped>> {
        let (sender, receiver) = crossbeam_channel::bounded(64);
        let pump = move || {
            self.map(|frame| (std::time::Instant::now(), frame))
                .try_for_each(|frame| sender.send(frame))
        };
        std::thread::Builder::new().name("frames".into()).spawn(pump)?;
        Ok(receiver)
    }
}
