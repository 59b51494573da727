//! Finds the id in a line that cannot be read as a message, so that whoever waits on it is told.

use crate::Id;

/// Follows only strings and brackets, a piece at a time, in constant memory.
#[derive(Debug, Clone, Default)]
pub struct Salvage {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The start of the top-level member being read.
    member: Vec<u8>,
    id: Option<Id>,
    has_method: bool,
}

impl Salvage {
    const LONGEST_MEMBER: usize = 512;

    pub fn of(line: &[u8]) -> Self {
        let mut salvage = Self::default();
        if line.trim_ascii_start().starts_with(b"{") {
            salvage.feed(line);
        }
        salvage
    }

    /// The id, if the line was a request.
    pub fn request(&self) -> Option<&Id> {
        self.id.as_ref().filter(|_| self.has_method)
    }

    /// The id, if the line was a response.
    pub fn response(&self) -> Option<&Id> {
        self.id.as_ref().filter(|_| !self.has_method)
    }

    pub(crate) fn feed(&mut self, mut bytes: &[u8]) {
        loop {
            if self.in_string && !self.escaped && self.member.len() >= Self::LONGEST_MEMBER {
                bytes = &bytes[memchr::memchr2(b'"', b'\\', bytes).unwrap_or(bytes.len())..];
            }
            let Some((&byte, rest)) = bytes.split_first() else { return };
            bytes = rest;
            match (self.in_string, byte) {
                (true, _) if self.escaped => self.escaped = false,
                (true, b'\\') => self.escaped = true,
                (_, b'"') => self.in_string = !self.in_string,
                (false, b'{') if self.depth == 0 => {
                    self.depth = 1;
                    continue;
                }
                (false, b',' | b'}') if self.depth == 1 => {
                    self.end_member();
                    continue;
                }
                (false, b'{' | b'[') => self.depth += 1,
                (false, b'}' | b']') => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            if self.depth > 0 && self.member.len() < Self::LONGEST_MEMBER {
                self.member.push(byte);
            }
        }
    }

    fn end_member(&mut self) {
        let member = String::from_utf8_lossy(&self.member);
        match member.split_once(':').map(|(key, value)| (key.trim(), value)) {
            Some(("\"id\"", value)) if self.id.is_none() => self.id = Id::parse(value),
            Some(("\"method\"", _)) => self.has_method = true,
            _ => {}
        }
        self.member.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_level_id_is_found_wherever_it_stands() {
        let long = "x\\\"".repeat(1000);
        let line = format!(r#"{{"result":{{"id":1,"n":NaN,"s":"{long}"}},"id":"a,b"}}"#);
        assert_eq!(Salvage::of(line.as_bytes()).response(), Some(&Id::text("a,b")));
        let request = Salvage::of(b"{\"id\":4,\"method\":\"\xff\",\"params\":{");
        assert_eq!(request.request().map(Id::raw), Some("4"));
        assert_eq!(Salvage::of(br#"log: {"id":4,"x":1}"#).response(), None);
    }
}
