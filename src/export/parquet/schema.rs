//! The schema and the settings of a Parquet file.

use parquet::basic::{Compression, LogicalType, Repetition, Type as PhysicalType, ZstdLevel};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::schema::types::{Type, TypePtr};

use crate::export::column::Column;
use crate::export::columnar::ColumnType;
use crate::export::table::Table;

/// The name of the root of a Parquet schema, by which a file shows that stamma wrote it.
pub const PARQUET_SCHEMA_NAME: &str = "stamma";

const MAX_PAGE_BYTES: usize = 256 << 10;

pub fn build_schema(table: &Table) -> Result<TypePtr> {
    let fields = table.columns.iter().map(|column| {
        build_field(column.name(), ColumnType::of(column, table.row_kind), Repetition::OPTIONAL)
    });
    let fields = fields.collect::<Result<_>>()?;
    Ok(Type::group_type_builder(PARQUET_SCHEMA_NAME).with_fields(fields).build()?.into())
}

/// Returns the field `name`, which has `repetition` unless it is a list or a map.
fn build_field(name: &str, column_type: ColumnType, repetition: Repetition) -> Result<TypePtr> {
    let build_primitive = |physical_type, logical_type| {
        let builder = Type::primitive_type_builder(name, physical_type);
        builder.with_logical_type(logical_type).with_repetition(repetition).build()
    };
    let build_group = |logical_type, entry_name, names: &[&str], element_type| {
        let fields = names.iter().map(|name| build_field(name, element_type, Repetition::REQUIRED));
        let entry = Type::group_type_builder(entry_name)
            .with_repetition(Repetition::REPEATED)
            .with_fields(fields.collect::<Result<_>>()?);
        Type::group_type_builder(name)
            .with_repetition(Repetition::REQUIRED)
            .with_logical_type(Some(logical_type))
            .with_fields(vec![entry.build()?.into()])
            .build()
    };
    let build_list = |element| build_group(LogicalType::List, "list", &["element"], element);
    let field = match column_type {
        ColumnType::Boolean => build_primitive(PhysicalType::BOOLEAN, None),
        ColumnType::Int32 => build_primitive(PhysicalType::INT32, None),
        ColumnType::Int64 => build_primitive(PhysicalType::INT64, None),
        ColumnType::Float64 => build_primitive(PhysicalType::DOUBLE, None),
        ColumnType::String => build_primitive(PhysicalType::BYTE_ARRAY, Some(LogicalType::String)),
        ColumnType::Int32List => build_list(ColumnType::Int32),
        ColumnType::StringList => build_list(ColumnType::String),
        ColumnType::StringMap => {
            build_group(LogicalType::Map, "key_value", &["key", "value"], ColumnType::String)
        }
    };
    Ok(field?.into())
}

pub fn build_properties(table: &Table) -> WriterProperties {
    // Indexes of pages would stay in memory until the footer is written.
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_data_page_size_limit(MAX_PAGE_BYTES)
        .set_dictionary_page_size_limit(MAX_PAGE_BYTES)
        .set_column_dictionary_enabled(Column::Fen.name().into(), false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true);
    for column in table.columns.iter().filter(|column| has_useful_statistics(column)) {
        properties = properties
            .set_column_statistics_enabled(column.name().into(), EnabledStatistics::Chunk);
    }
    properties.build()
}

/// Returns whether a reader could skip a row group by the minimum and maximum of `column`.
fn has_useful_statistics(column: &Column) -> bool {
    use Column::*;
    !matches!(column, OtherTags(_) | Moves | Move | Uci | Fen | Glyphs)
}
