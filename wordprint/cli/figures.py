"""What the commands that measure have in common: their tables, and the file for their report."""

from pathlib import Path

from wordprint import WordprintError
from wordprint.cli.tables import OutputFormat, print_csv, print_jsonl, print_table
from wordprint.evaluation.tables import Table


def check_report_path(report: Path | None) -> None:
    """Before the work is done, and so that a slip of the hand overwrites no transcript."""
    if report and (report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir()):
        raise WordprintError(
            f"Cannot write the report to {report}: name an .html file in a folder that exists."
        )


def print_figures(tables: list[Table], format: OutputFormat) -> None:
    fields = ("table", "row", "column", "percent")
    figures = [
        (table.title, name, heading, None if value is None else round(value, 2))
        for table in tables
        for name, row in table.rows.items()
        for heading, value in zip(table.headings[1:], row, strict=True)
    ]
    match format:
        case OutputFormat.JSONL:
            print_jsonl(dict(zip(fields, figure, strict=True)) for figure in figures)
        case OutputFormat.CSV:
            print_csv(fields, figures)
        case OutputFormat.TABLE:
            for table in tables:
                print_table(table.headings, table.cells(), table.title)
