"""Pages for people: a visit, progress, a preview. Each is one self-contained HTML file."""
