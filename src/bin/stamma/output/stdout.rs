//! Standard output for text that comes from the input.

use std::io::{self, IsTerminal, Write};

use stamma::diagnostic::printable;

/// Standard output, unbuffered. On a terminal, control characters are escaped.
pub struct Stdout {
    is_terminal: bool,
}

impl Stdout {
    pub fn new() -> Self {
        Self { is_terminal: io::stdout().is_terminal() }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stdout = io::stdout().lock();
        if self.is_terminal {
            let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
            let lines: Vec<_> = text.split(['\n', '\r']).map(printable).collect();
            stdout.write_all(lines.join("\n").as_bytes())?;
        } else {
            stdout.write_all(bytes)?;
        }
        stdout.flush().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
