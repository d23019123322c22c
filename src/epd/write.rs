//! Formatting of records.

use std::fmt;

use super::ast::{CLOCK_OPCODES, DEFAULT_CLOCKS, Operation, Record, get_clocks};
use super::grammar::detect_quoting;
use super::operand::{Operand, Quoting};

impl Record {
    /// Appends the four fields and the operations, which keep their order and their bytes.
    ///
    /// Clocks other than `0 1` are written as `hmvc` and `fmvn`. If the record has such an
    /// operation, its operand is written, unless that clock of `position` has changed since the
    /// record was created.
    pub fn append_to(&self, out: &mut Vec<u8>) {
        self.position.append_epd_to(out);
        // Strings that were parsed without escapes stay so, provided that they parse back.
        let start = out.len();
        let has_operand = |predicate: fn(&Operand) -> bool| {
            self.operations.iter().any(|operation| operation.operands.iter().any(predicate))
        };
        if has_operand(|operand| operand.quoting == Quoting::Verbatim)
            && !has_operand(|operand| operand.value().contains(&b'"'))
        {
            self.append_operations(Quoting::Verbatim, out);
            if detect_quoting(&out[start..]) == Quoting::Verbatim {
                return;
            }
            out.truncate(start);
        }
        self.append_operations(Quoting::Escaped, out);
    }

    fn append_operations(&self, quoting: Quoting, out: &mut Vec<u8>) {
        let clocks = get_clocks(&self.position);
        // A note such as `12` would otherwise parse as a field.
        out.extend(self.operations.first().filter(|first| first.is_note()).map(|_| b';'));
        for operation in &self.operations {
            match CLOCK_OPCODES.iter().position(|&opcode| opcode == operation.opcode) {
                Some(index) if clocks[index] != self.initial_clocks[index] => {
                    append_clock(index, clocks[index], out);
                }
                _ => operation.append_to(quoting, out),
            }
        }
        for (index, clock) in clocks.into_iter().enumerate() {
            if clock != DEFAULT_CLOCKS[index] && self.operation(CLOCK_OPCODES[index]).is_none() {
                append_clock(index, clock, out);
            }
        }
    }
}

fn append_clock(index: usize, value: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(format!(" {} {value};", CLOCK_OPCODES[index]).as_bytes());
}

impl Operation {
    fn append_to(&self, quoting: Quoting, out: &mut Vec<u8>) {
        out.extend((!self.is_note()).then_some(b' '));
        out.extend_from_slice(self.opcode.as_bytes());
        for operand in &self.operands {
            operand.append_to(quoting, out);
        }
        out.push(b';');
    }
}

impl Operand {
    fn append_to(&self, quoting: Quoting, out: &mut Vec<u8>) {
        let text = if quoting == Quoting::Verbatim { self.value() } else { self.escaped_text() };
        let quote = self.is_quoted().then_some(b'"');
        out.push(b' ');
        out.extend(quote);
        out.extend_from_slice(&text);
        out.extend(quote);
    }
}

/// Writes the record as [`Record::append_to`] does, with its operands decoded.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut decoded = self.clone();
        for (original, copy) in self.operations.iter().zip(&mut decoded.operations) {
            for operand in &mut copy.operands {
                operand.text = original.decode(&operand.text).into_owned().into();
            }
        }
        let mut text = Vec::new();
        decoded.append_to(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
