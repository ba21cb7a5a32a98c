//! The metadata tables of an assembly, as partition II of ECMA-335 lays them out.
//!
//! A read past the end of the file gives zeros, so a damaged assembly declares nothing or nonsense,
//! and never panics.

use std::ops::Range;

use self::Column::{Blob, Coded, Fixed, Guid, Row, Text};

pub const TYPE_REF: usize = 0x01;
pub const TYPE_DEF: usize = 0x02;
pub const FIELD: usize = 0x04;
pub const METHOD: usize = 0x06;
pub const PARAM: usize = 0x08;
pub const INTERFACE_IMPL: usize = 0x09;
pub const MEMBER_REF: usize = 0x0a;
pub const ATTRIBUTE: usize = 0x0c;
pub const TYPE_SPEC: usize = 0x1b;
pub const NESTED_CLASS: usize = 0x29;
pub const GENERIC_PARAM: usize = 0x2a;
/// No table has this number, so it has no rows.
const NONE: usize = 0x3f;

#[derive(Clone, Copy)]
enum Column {
    /// A number of this many bytes.
    Fixed(usize),
    Text,
    Guid,
    Blob,
    /// A row of this table.
    Row(usize),
    /// A row of one of these tables, which its low bits choose between.
    Coded(&'static [usize]),
}

pub const TYPE_TABLES: &[usize] = &[TYPE_DEF, TYPE_REF, TYPE_SPEC];
const TYPE: Column = Coded(TYPE_TABLES);
const IMPLEMENTATION: Column = Coded(&[0x26, 0x23, 0x27]);
const METHOD_OR_REF: Column = Coded(&[METHOD, MEMBER_REF]);
const HAS_ATTRIBUTE: Column = Coded(&[
    0x06, 0x04, 0x01, 0x02, 0x08, 0x09, 0x0a, 0x00, 0x0e, 0x17, 0x14, 0x11, 0x1a, 0x1b, 0x20, 0x23,
    0x26, 0x27, 0x28, 0x2a, 0x2c, 0x2b,
]);

/// The columns of each table up to the last one that is read. Where one starts depends on all
/// before it.
#[rustfmt::skip]
const SCHEMA: [&[Column]; GENERIC_PARAM + 1] = [
    /* Module */ &[Fixed(2), Text, Guid, Guid, Guid],
    /* TypeRef */ &[Coded(&[0x00, 0x1a, 0x23, TYPE_REF]), Text, Text],
    /* TypeDef */ &[Fixed(4), Text, Text, TYPE, Row(FIELD), Row(METHOD)],
    /* FieldPtr */ &[Row(FIELD)],
    /* Field */ &[Fixed(2), Text, Blob],
    /* MethodPtr */ &[Row(METHOD)],
    /* MethodDef */ &[Fixed(4), Fixed(2), Fixed(2), Text, Blob, Row(PARAM)],
    /* ParamPtr */ &[Row(PARAM)],
    /* Param */ &[Fixed(2), Fixed(2), Text],
    /* InterfaceImpl */ &[Row(TYPE_DEF), TYPE],
    /* MemberRef */ &[Coded(&[TYPE_DEF, TYPE_REF, 0x1a, METHOD, TYPE_SPEC]), Text, Blob],
    /* Constant */ &[Fixed(2), Coded(&[FIELD, PARAM, 0x17]), Blob],
    /* CustomAttribute */ &[HAS_ATTRIBUTE, Coded(&[NONE, NONE, METHOD, MEMBER_REF, NONE]), Blob],
    /* FieldMarshal */ &[Coded(&[FIELD, PARAM]), Blob],
    /* DeclSecurity */ &[Fixed(2), Coded(&[TYPE_DEF, METHOD, 0x20]), Blob],
    /* ClassLayout */ &[Fixed(2), Fixed(4), Row(TYPE_DEF)],
    /* FieldLayout */ &[Fixed(4), Row(FIELD)],
    /* StandAloneSig */ &[Blob],
    /* EventMap */ &[Row(TYPE_DEF), Row(0x14)],
    /* EventPtr */ &[Row(0x14)],
    /* Event */ &[Fixed(2), Text, TYPE],
    /* PropertyMap */ &[Row(TYPE_DEF), Row(0x17)],
    /* PropertyPtr */ &[Row(0x17)],
    /* Property */ &[Fixed(2), Text, Blob],
    /* MethodSemantics */ &[Fixed(2), Row(METHOD), Coded(&[0x14, 0x17])],
    /* MethodImpl */ &[Row(TYPE_DEF), METHOD_OR_REF, METHOD_OR_REF],
    /* ModuleRef */ &[Text],
    /* TypeSpec */ &[Blob],
    /* ImplMap */ &[Fixed(2), Coded(&[FIELD, METHOD]), Text, Row(0x1a)],
    /* FieldRVA */ &[Fixed(4), Row(FIELD)],
    /* EncLog */ &[Fixed(4), Fixed(4)],
    /* EncMap */ &[Fixed(4)],
    /* Assembly */ &[Fixed(16), Blob, Text, Text],
    /* AssemblyProcessor */ &[Fixed(4)],
    /* AssemblyOS */ &[Fixed(12)],
    /* AssemblyRef */ &[Fixed(12), Blob, Text, Text, Blob],
    /* AssemblyRefProcessor */ &[Fixed(4), Row(0x23)],
    /* AssemblyRefOS */ &[Fixed(12), Row(0x23)],
    /* File */ &[Fixed(4), Text, Blob],
    /* ExportedType */ &[Fixed(8), Text, Text, IMPLEMENTATION],
    /* ManifestResource */ &[Fixed(8), Text, IMPLEMENTATION],
    /* NestedClass */ &[Row(TYPE_DEF), Row(TYPE_DEF)],
    /* GenericParam */ &[Fixed(2), Fixed(2), Coded(&[TYPE_DEF, METHOD]), Text],
];

/// A table and one of its rows, which count from 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Token(pub usize, pub usize);

pub struct Metadata<'a> {
    texts: &'a [u8],
    blobs: &'a [u8],
    tables: &'a [u8],
    /// Bits 0, 1 and 2 say whether texts, GUIDs and blobs have indexes of four bytes.
    wide_heaps: usize,
    row_counts: [usize; 64],
    /// For each table, where it starts and the width of each column.
    layouts: Vec<(usize, Vec<usize>)>,
}

impl<'a> Metadata<'a> {
    pub fn parse(file: &'a [u8]) -> Option<Metadata<'a>> {
        let root = metadata_root(file)?;
        let tables = stream(root, "#~")?;
        let mut metadata = Metadata {
            texts: stream(root, "#Strings")?,
            blobs: stream(root, "#Blob")?,
            tables,
            wide_heaps: number(tables, 6, 1),
            row_counts: [0; 64],
            layouts: Vec::new(),
        };
        let mut offset = 24;
        for table in 0..64 {
            if number(tables, 8 + table / 8, 1) >> (table % 8) & 1 == 1 {
                metadata.row_counts[table] = number(tables, offset, 4);
                offset += 4;
            }
        }
        for (table, columns) in SCHEMA.iter().enumerate() {
            let widths: Vec<_> = columns
                .iter()
                .map(|&column| metadata.width(column))
                .collect();
            let size = metadata.row_counts[table].checked_mul(widths.iter().sum())?;
            metadata.layouts.push((offset, widths));
            offset = offset.checked_add(size)?;
        }
        (offset <= tables.len()).then_some(metadata)
    }

    fn width(&self, column: Column) -> usize {
        let is_wide = match column {
            Fixed(width) => return width,
            Text => self.wide_heaps & 1 != 0,
            Guid => self.wide_heaps & 2 != 0,
            Blob => self.wide_heaps & 4 != 0,
            Row(table) => self.row_counts[table] >= 1 << 16,
            Coded(tables) => tables
                .iter()
                .any(|&table| self.row_counts[table] >= 1 << (16 - tag_bits(tables))),
        };
        if is_wide { 4 } else { 2 }
    }

    pub fn rows(&self, table: usize) -> impl Iterator<Item = Token> + use<> {
        (1..=self.row_counts[table]).map(move |row| Token(table, row))
    }

    pub fn number(&self, Token(table, row): Token, column: usize) -> usize {
        match self.layouts.get(table) {
            Some((start, widths))
                if (1..=self.row_counts[table]).contains(&row) && column < widths.len() =>
            {
                let in_table = (row - 1) * widths.iter().sum::<usize>()
                    + widths[..column].iter().sum::<usize>();
                number(self.tables, start + in_table, widths[column].min(4))
            }
            _ => 0,
        }
    }

    pub fn text(&self, row: Token, column: usize) -> &'a str {
        until_nul(
            self.texts
                .get(self.number(row, column)..)
                .unwrap_or_default(),
        )
    }

    pub fn blob(&self, row: Token, column: usize) -> &'a [u8] {
        let mut rest = self
            .blobs
            .get(self.number(row, column)..)
            .unwrap_or_default();
        compressed(&mut rest)
            .and_then(|length| rest.get(..length))
            .unwrap_or_default()
    }

    /// The row that a column points to.
    pub fn target(&self, row: Token, column: usize) -> Token {
        let value = self.number(row, column);
        match SCHEMA.get(row.0).and_then(|columns| columns.get(column)) {
            Some(&Row(table)) => Token(table, value),
            Some(&Coded(tables)) => decode(tables, value),
            _ => Token(NONE, 0),
        }
    }

    /// The rows that belong to `owner`: from the one that its column points to, up to the next owner's.
    pub fn members(&self, owner: Token, column: usize) -> impl Iterator<Item = Token> + use<> {
        let Token(table, first) = self.target(owner, column);
        let end = self.row_counts[table] + 1;
        let is_last = owner.1 >= self.row_counts[owner.0];
        let rows: Range<usize> = first..if is_last {
            end
        } else {
            self.number(Token(owner.0, owner.1 + 1), column).min(end)
        };
        rows.map(move |row| Token(table, row))
    }
}

pub fn decode(tables: &[usize], coded: usize) -> Token {
    let bits = tag_bits(tables);
    Token(
        tables
            .get(coded & ((1 << bits) - 1))
            .copied()
            .unwrap_or(NONE),
        coded >> bits,
    )
}

fn tag_bits(tables: &[usize]) -> u32 {
    tables.len().next_power_of_two().trailing_zeros()
}

/// Takes a number of one, two or four bytes off the front of a blob.
pub fn compressed(blob: &mut &[u8]) -> Option<usize> {
    let (length, mask) = match *blob.first()? {
        0..0x80 => (1, 0x7f),
        0x80..0xc0 => (2, 0x3fff),
        _ => (4, 0x1fff_ffff),
    };
    let bytes = blob.split_off(..length)?;
    Some(
        bytes
            .iter()
            .fold(0, |value, &byte| value << 8 | usize::from(byte))
            & mask,
    )
}

/// The little-endian number of `width` bytes at `offset`.
fn number(bytes: &[u8], offset: usize, width: usize) -> usize {
    let bytes = bytes.get(offset..offset + width).unwrap_or_default();
    bytes
        .iter()
        .rfold(0, |value, &byte| value << 8 | usize::from(byte))
}

fn until_nul(bytes: &[u8]) -> &str {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    str::from_utf8(text).unwrap_or_default()
}

/// Follows the headers of a PE file to its CLI header, and that to the metadata.
fn metadata_root(file: &[u8]) -> Option<&[u8]> {
    const PE32_PLUS: usize = 0x20b;
    let pe_header = number(file, 0x3c, 4);
    let optional_header = pe_header + 24;
    let sections = optional_header + number(file, pe_header + 20, 2);
    let at_address = |address: usize| {
        (0..number(file, pe_header + 6, 2)).find_map(|index| {
            let [size, start, _, position] =
                [8, 12, 16, 20].map(|field| number(file, sections + 40 * index + field, 4));
            (start..start + size)
                .contains(&address)
                .then(|| file.get(position + address - start..))?
        })
    };
    let cli_directory = if number(file, optional_header, 2) == PE32_PLUS {
        224
    } else {
        208
    };
    let cli_header = at_address(number(file, optional_header + cli_directory, 4))?;
    at_address(number(cli_header, 8, 4)).filter(|root| root.starts_with(b"BSJB"))
}

fn stream<'a>(root: &'a [u8], wanted: &str) -> Option<&'a [u8]> {
    let after_version = 16 + number(root, 12, 4);
    let mut header = after_version + 4;
    for _ in 0..number(root, after_version + 2, 2) {
        let name = until_nul(root.get(header + 8..)?);
        if name == wanted {
            return root
                .get(number(root, header, 4)..)?
                .get(..number(root, header + 4, 4));
        }
        header += 8 + (name.len() + 1).next_multiple_of(4);
    }
    None
}
