//! Tables from Markdown and LaTeX as HTML.

use super::Writer;
use super::blocks::attributes;
use super::references::Kind;
use carta_ast::{Alignment, ColWidth, Row, Table};

impl Writer<'_> {
    pub(super) fn table(&mut self, table: &Table) -> String {
        let mut html = format!("<table{}>\n", attributes(&table.attr));
        if !table.caption.long.is_empty() {
            let label = self.table_label.take().unwrap_or(table.attr.id.to_string());
            let number = self.caption_number(Kind::TABLE, &label);
            html +=
                &format!("<caption>{number}{}</caption>\n", self.unwrapped(&table.caption.long));
        }
        for column in &table.col_specs {
            html += &match column.width {
                ColWidth::ColWidth(share) => {
                    format!("<col style=\"width: {:.0}%\">", share * 100.0)
                }
                ColWidth::ColWidthDefault => "<col>".into(),
            };
        }
        html += &self.rows(table, "thead", &table.head.rows);
        for body in &table.bodies {
            html += &self.rows(table, "tbody", &body.head);
            html += &self.rows(table, "tbody", &body.body);
        }
        html + &self.rows(table, "tfoot", &table.foot.rows) + "</table>\n"
    }

    fn rows(&mut self, table: &Table, section: &str, rows: &[Row]) -> String {
        if rows.iter().flat_map(|row| &row.cells).all(|cell| cell.content.is_empty()) {
            return String::new();
        }
        let tag = if section == "thead" { "th" } else { "td" };
        let mut html = format!("<{section}>\n");
        for row in rows {
            html += "<tr>";
            let mut column = 0;
            for cell in &row.cells {
                let of_column = table.col_specs.get(column).map(|own| &own.align);
                let own = Some(&cell.align).filter(|own| **own != Alignment::AlignDefault);
                let side = match own.or(of_column) {
                    Some(Alignment::AlignRight) => "right",
                    Some(Alignment::AlignCenter) => "center",
                    _ => "left",
                };
                let spans = [("colspan", cell.col_span), ("rowspan", cell.row_span)];
                let spans = spans.iter().filter(|(_, span)| *span > 1);
                let spans: String =
                    spans.map(|(name, span)| format!(" {name}=\"{span}\"")).collect();
                let content = self.unwrapped(&cell.content);
                html += &format!("<{tag} style=\"text-align: {side}\"{spans}>{content}</{tag}>");
                column += cell.col_span.max(1) as usize;
            }
            html += "</tr>\n";
        }
        html + &format!("</{section}>\n")
    }
}
