"""Records on their way out of tsurube, to a data frame, a file or a folder.

- `rows`: flat rows of plain values, with one type for each column.
- `output`: a file in the format that its ending names, replaced only by a whole run.
- `target`: whether a file that is there may be replaced, or is to be gone on with.
- `sheets`: CSV and xlsx.
- `downloads`: the documents that records link to.
"""
