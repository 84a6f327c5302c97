//! The files that make up a game, and places in them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::text;

/// A file's index in its [`Sources`].
pub type FileId = usize;

/// A stretch of one file, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub fn to(self, later: Span) -> Span {
        Span { end: later.end.max(self.end), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// What messages call the file.
    pub name: String,
    /// Already passed through [`text::tidy`].
    pub text: Arc<str>,
    /// Where it lies on disk, if it does.
    pub path: Option<PathBuf>,
    pub built_in: bool,
}

impl SourceFile {
    /// Reads a text file of at most `limit` bytes. The error is a whole message.
    pub fn read(path: &Path, limit: usize) -> Result<SourceFile, String> {
        let name = text::path(path);
        let text = text::read(path, limit).map_err(|why| format!("cannot read {name}: {why}"))?;
        Ok(SourceFile { name, text: text.into(), path: Some(path.into()), built_in: false })
    }

    /// Text that comes from no file.
    pub fn typed(name: &str, typed: &str) -> SourceFile {
        SourceFile {
            name: name.into(),
            text: text::tidy(typed).into(),
            path: None,
            built_in: false,
        }
    }

    /// The same for one file, by whatever path it was reached.
    pub fn identity(&self) -> PathBuf {
        let on_disk = self.path.as_ref().and_then(|path| path.canonicalize().ok());
        on_disk.unwrap_or_else(|| self.name.clone().into())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
}

impl Sources {
    pub fn add(&mut self, file: SourceFile) -> FileId {
        self.files.push(file);
        self.files.len() - 1
    }

    pub fn text(&self, span: Span) -> &str {
        self.files.get(span.file).and_then(|file| file.text.get(span.start..span.end)).unwrap_or("")
    }

    /// The line and column where a span starts, from 1. Columns count characters.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        let before = self.text(Span { start: 0, end: span.start, ..span });
        let line = before.rsplit('\n').next().unwrap_or("");
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    /// `file:line`.
    pub fn place(&self, span: Span) -> String {
        let name = self.files.get(span.file).map_or("", |file| &file.name);
        format!("{name}:{}", self.line_and_column(span).0)
    }
}
