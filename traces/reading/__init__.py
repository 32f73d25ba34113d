"""From whatever a logger or a spreadsheet saved to a table whose columns are understood.

`delimited` and `workbook` find the table. `titles`, `columns` and `clock` say what it holds, helped by the makers'
`layouts`. `game_log` turns that into a ball's runs, as `posturography` beside this folder does into stands.
"""
