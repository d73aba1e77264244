"""The rows of a table that name its columns."""

from collections.abc import Sequence

from bot.cordon.sheet.numbers import number_cell
from bot.reading import Header, Row, header_of, key

_COLUMNS = {
    "number": "marker,marker number,marker no,marker nr,marker #,marker id,markers,mkr,token,counter,number"
    ",no,nr,num,#,id,nummer,numéro,маркер,номер",
    "name": "name,unit name,platoon name,unit,units,platoon,platoons,contents,content,what,description,troops"
    ",identity,einheit,zug,unité,nom,unidad,nombre,название,взвод,подразделение",
    "kind": "type,kind,marker type,unit type,typ,art,tipo,тип",
    "concealed": "concealed,is concealed,concealment,conceal,conc,hidden,cover,in cover,getarnt,verdeckt"
    ",dissimulé,oculto,ukryty,замаскирован,скрыт",
    "team": "out of command,ooc,lone team,team,lone",
    "fake": "fake,is fake,dummy,decoy",
    "real": "real,is real",
    "position": "position,pos,location,coordinates,coords,xy",
    "notes": "notes,note,comments,comment,remarks,status",
    "x": "x",
    "y": "y",
    "count": "qty,quantity,count",
}
_SYNONYMS = {field: names.split(",") for field, names in _COLUMNS.items()}
# A marker's own row may say any of these: "Rifles, platoon, no".
_ALSO_DATA = {
    "platoon",
    "zug",
    "взвод",
    "team",
    "fake",
    "dummy",
    "decoy",
    "real",
    "concealed",
    "no",
    "x",
    "y",
}
_ALSO_DATA |= {"outofcommand", "ooc", "loneteam", "lone", "hidden", "getarnt", "cover", "incover", "conc"}


def find_headers(rows: Sequence[Row]) -> list[tuple[int, Header]]:
    """Return each row of headings with its index. A long table may repeat them."""
    headers: list[tuple[int, Header]] = []
    for index, row in enumerate(rows):
        if not (header := _header(row)):
            continue
        if {key(row.cell(column)) for column in header.columns.values()} <= _ALSO_DATA:
            below = rows[index + 1 : index + 4]
            numbers = any(number_cell(header.cell(other, "number")) for other in below)
            whole = len(header.columns) == len(row.cells) > 1 or (
                not index and header.columns.get("name") == 0
            )
            if not (row.cells == headers[-1][1].row.cells if headers else numbers or whole):
                continue
        headers.append((index, _with_name(header)))
    return headers


def _header(row: Row) -> Header | None:
    if len(row.cells) < 2 or any(number_cell(cell) for cell in row.cells):
        return None
    header = header_of(row, _SYNONYMS, least=1)
    if header is None or not header.columns.keys() & {"name", "number"}:
        return None
    # "Unit, Points" is a header, though Picket knows only one of its columns. "Platoon, 3 squads" is not.
    return header if len(header.columns) > 1 or not any(map(str.isdigit, row.text)) else None


def _with_name(header: Header) -> Header:
    """With no column for names, take the first one that is unaccounted for, or else the types."""
    columns = dict(header.columns)
    spare = [i for i, cell in enumerate(header.row.cells) if cell and i not in columns.values()]
    if "name" not in columns and (spare or "kind" in columns):
        columns["name"] = spare[0] if spare else columns["kind"]
    return Header(header.row, columns)
