//! The package readr: the library's one reader of tables, with readr's rules for types.

mod reader;
mod records;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod collectors;
        pub mod delimited;
        mod fixed_width;
        mod locale;
        mod parsing;
        mod problems;
        mod specs;
        mod whole_files;
        mod writing;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("readr", "2.2.0", "Reading and writing tables", BUILTINS)
    .reexporting(&[("tibble", &[]), ("hms", &[])])
    .lacking(
        "AccumulateCallback ChunkCallback clipboard cols_condense count_fields DataFrameCallback \
         datasource date_names date_names_lang date_names_langs edition_get guess_encoding \
         ListCallback local_edition output_column read_builtin read_csv_chunked read_csv2_chunked \
         read_delim_chunked read_file_raw read_lines_chunked read_lines_raw \
         read_lines_raw_chunked read_log read_tsv_chunked readr_threads should_read_lazy \
         should_show_types show_progress SideEffectChunkCallback spec_csv spec_csv2 spec_delim \
         spec_table spec_tsv tokenize tokenizer_csv tokenizer_delim tokenizer_fwf tokenizer_line \
         tokenizer_log tokenizer_tsv tokenizer_ws with_edition",
    );
