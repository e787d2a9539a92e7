from .errors import NotFound


def add_title(store, name, copies=1):
    return store.write("insert into titles (name, copies) values (?, ?)", name, copies)


def get_title(store, title_id):
    title = store.row("select * from titles where id = ?", title_id)
    if title is None:
        raise NotFound(f"no title {title_id}")
    return title


def available(store, title_id):
    out = store.count("select count(*) from loans where title_id = ? and returned is null", title_id)
    return get_title(store, title_id)["copies"] - out


def import_isbns(store, isbns, supplier):
    """Add a title for each ISBN, and return {isbn: title id}."""
    records = [supplier.lookup(isbn) for isbn in isbns]
    return {isbn: add_title(store, record["name"]) for isbn, record in zip(isbns, records)}
