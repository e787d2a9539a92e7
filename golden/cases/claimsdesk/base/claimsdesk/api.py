import uuid

from flask import Flask, request

from .errors import DeskError, Forbidden, Invalid, NotFound, WrongState
from .export import to_csv
from .money import parse_amount

STATUS = {Invalid: 400, Forbidden: 403, NotFound: 404, WrongState: 409}


def create_app(desk, worker):
    app = Flask(__name__)
    exports = {}

    def user():
        return request.headers["X-User"]

    @app.errorhandler(DeskError)
    def refuse(error):
        return {"error": str(error)}, STATUS[type(error)]

    @app.post("/claims")
    def create():
        body = request.get_json()
        cents = parse_amount(body["amount"])
        return desk.get(desk.create(user(), body["category"], cents, body.get("note", ""))), 201

    @app.get("/claims")
    def listing():
        return desk.listing(request.args.get("after", 0, int), request.args.get("limit", 50, int))

    @app.get("/claims/<int:claim_id>")
    def show(claim_id):
        return desk.get(claim_id)

    @app.post("/claims/<int:claim_id>/<any(submit, approve, reject):action>")
    def act(claim_id, action):
        getattr(desk, action)(claim_id, user())
        return desk.get(claim_id)

    @app.post("/exports")
    def start_export():
        key = uuid.uuid4().hex
        exports[key] = worker.submit(lambda: to_csv(desk.in_state("approved")))
        return {"id": key}, 202

    @app.get("/exports/<key>")
    def export(key):
        if key not in exports:
            raise NotFound("no such export")
        if not exports[key].wait(0):
            return {"state": "running"}
        return {"state": "done", "csv": exports[key].result}

    return app
