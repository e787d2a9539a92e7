from .support import ANA, BEN, approved, eventually, submitted


def post(client, path, user, **body):
    return client.post(path, json=body, headers={"X-User": user})


def test_filing_a_claim(client):
    response = post(client, "/claims", ANA, category="meals", amount="19.99")
    assert response.status_code == 201
    assert response.json["cents"] == 1999


def test_listing_claims(client, desk):
    submitted(desk)
    assert len(client.get("/claims").json) == 1


def test_a_refused_claim_is_not_kept(client):
    post(client, "/claims", ANA, category="meals", amount="12.00")
    assert post(client, "/claims", ANA, category="yachts", amount="9.00").status_code == 400
    assert [claim["category"] for claim in client.get("/claims").json] == ["meals"]


def test_approving_your_own_claim(client, desk):
    assert post(client, f"/claims/{submitted(desk)}/approve", ANA).status_code == 403


def test_approving_twice(client, desk):
    assert post(client, f"/claims/{approved(desk)}/approve", BEN).status_code == 409


def test_exporting_approved_claims(client, desk):
    approved(desk)
    url = f"/exports/{client.post('/exports').json['id']}"
    eventually(lambda: client.get(url).json["state"] == "done")
    assert "18.40" in client.get(url).json["csv"]
