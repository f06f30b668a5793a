"""Characters that have one of everything, and what must not change in them."""

from support import eventually


def equip(server, subject, name, room="r"):
    """`subject` names a player or an entity."""
    for skill in ("ultimate", "call_wolf"):
        server.do({**subject, "cast": {"skill": skill}}, room=room)
    actions = [
        {"damage": {"amount": 30}},
        {"add_status": {"status": "ward"}},
        {"damage": {"amount": 20}},
        *[{"add_status": {"status": "curse"}}] * 3,
        {"join_group": {"group": "guild"}},
        {"set_attribute": {"attribute": "power", "value": 17.5}},
        {"set_property": {"name": "name", "value": name, "audience": "everyone"}},
        {"signal": {"text": "onward, 騎士"}},
    ]
    server.do(*({**subject, **action} for action in actions), room=room)
    eventually(lambda: [whole for whole in named(server, name, room) if whole["pets"]])


def named(server, name, room="r"):
    """Each entity with that name, without its place, its ids and its times."""
    entities = server.contents(room)["entities"]
    kept = "player archetype team health shield attributes resources properties variables groups"
    return [
        {
            **{field: entity.get(field) for field in kept.split()},
            "skills": [(s["skill"], s["rank"], s["charges"]) for s in entity["skills"]],
            "statuses": [(s["status"], s["stacks"]) for s in entity["statuses"]],
            "pets": [pet["health"] for pet in entities if pet.get("owner") == entity["entity"]],
        }
        for entity in entities
        if entity["properties"].get("name") == name
    ]
