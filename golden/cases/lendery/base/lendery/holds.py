def place(store, title_id, member_id):
    return store.write("insert into holds (title_id, member_id) values (?, ?)", title_id, member_id)


def cancel(store, hold_id):
    store.write("update holds set state = 'cancelled' where id = ?", hold_id)


def queue(store, title_id):
    return store.rows("select * from holds where title_id = ? and state = 'waiting' order by id", title_id)


def position(store, hold_id):
    hold = store.row("select * from holds where id = ?", hold_id)
    return [h["id"] for h in queue(store, hold["title_id"])].index(hold_id) + 1
