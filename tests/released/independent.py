"""A second verifier, which follows docs/export.md and uses nothing of Picket's."""

import hashlib
import hmac
import json
import math


class Failed(Exception):
    pass


def require(holds, what):
    if not holds:
        raise Failed(what)


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def die(seed, game, roll, index, cause, faces, attempt=0):
    message = f"picket-die-v1:{game}:{roll}:{index}:{attempt}:{cause}".encode()
    n = int(hmac.new(seed, message, hashlib.sha256).hexdigest()[:16], 16)
    return (
        n % faces + 1
        if n < 2**64 - 2**64 % faces
        else die(seed, game, roll, index, cause, faces, attempt + 1)
    )


def commitment(game, marker, salt, kind, name):
    return sha(f"picket-marker-v1:{game}:{marker}:{salt}:{kind}:{name or ''}")


def sheet_seal(game, commitments):
    return sha(f"picket-sheet-v1:{game}\n" + "".join(f"{n}:{c}\n" for n, c in sorted(commitments.items())))


def shortest(value):
    if isinstance(value, dict):
        return {key: shortest(item) for key, item in value.items()}
    if isinstance(value, list):
        return [shortest(item) for item in value]
    return int(value) if isinstance(value, float) and value == int(value) else value


def fingerprint(game, kind, steps):
    lines = [json.dumps(shortest(step), sort_keys=True, separators=(",", ":")) + "\n" for step in steps]
    return sha(f"picket-log-v1:{game}:{kind}\n" + "".join(lines))


def objects(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects(item)


def check_search(event):
    result, interception = event["working"]["result"], event["working"]["interception"]
    rolls = [(side, result[side], result["weather"]) for side in ("axis", "allies") if result]
    if interception:
        rolls.append((interception["side"], interception["roll"], interception["weather"]))
    for side, roll, weather in rolls:
        count = dict(roll["count"])
        points = count.pop("convoy_points")
        require(
            count["convoy_units"] == (0 if weather in ("storm", "blizzard") else math.ceil(points / 2)),
            "convoys",
        )
        require(roll["modifier"] == -min(3, sum(count.values()) // 3), "modifier")
        require(roll["die"] == event["attempt"]["dice"][side]["face"], "search die")


def check_try(attempt):
    if attempt["needed"] is not None:
        distance = attempt["range"]
        far = distance["bound"] == "over" or distance["value"] > {"in": 16, "cm": 40}[distance["unit"]]
        needed = min(6, max(2, attempt["skill"] + attempt["concealed"] + far - attempt["recon"]))
        require((attempt["needed"], attempt["found"]) == (needed, attempt["die"]["face"] >= needed), "try")


def verify(export):
    """Return how many dice, openings and results were checked."""
    game, kind, steps = export["game"], export["kind"], export["steps"]
    seal, sealed, rolls, commitments, fakes = None, [], {}, {}, None
    checked = dict.fromkeys(("dice", "openings", "results"), 0)
    for place, step in enumerate(steps):
        require(step["number"] == place + 1, "step number")
        for event in step["events"]:
            match event["type"]:
                case "seed_sealed":
                    require(seal is None, "seal")
                    seal = event["seal"]
                case "rolled":
                    require(seal and event["number"] == len(rolls) + 1, "roll number")
                    rolls[event["number"]] = event["dice"]
                    sealed.append((event, step["cause"]))
                case "seed_opened":
                    seed = bytes.fromhex(event["seed"])
                    require((hashlib.sha256(seed).hexdigest(), event["rolls"]) == (seal, len(rolls)), "seed")
                    for roll, cause in sealed:
                        for index, face in enumerate(roll["dice"]):
                            require(
                                face == die(seed, game, roll["number"], index, cause, roll["faces"]), "die"
                            )
                            checked["dice"] += 1
                    seal, sealed = None, []
                case "exported":
                    require(
                        event["fingerprint"] == fingerprint(game, kind, steps[:place]), "posted fingerprint"
                    )
                case "cordon.started":
                    fakes = event["terms"]["fakes"]
                case "cordon.locked":
                    commitments = {marker["number"]: marker["commitment"] for marker in event["markers"]}
                    require(event["seal"] == sheet_seal(game, commitments), "sheet seal")
                case "cordon.decided" | "cordon.sheet_opened":
                    kinds = {opened["marker"]: opened["kind"] for opened in event["sheet"]}
                    due = math.ceil(list(kinds.values()).count("platoon") / 4) if fakes is None else fakes
                    require(
                        kinds.keys() == commitments.keys() and list(kinds.values()).count("fake") == due,
                        "fakes",
                    )
                case "cordon.tried" | "cordon.try_corrected":
                    check_try(event["attempt"])
                    checked["results"] += 1
                case _ if "working" in event:
                    check_search(event)
                    checked["results"] += 1
            for found in objects(event):
                if found.keys() == {"roll", "face"}:
                    require(found["face"] in rolls[found["roll"]], "cited die")
                elif found.keys() >= {"marker", "salt", "kind", "name"}:
                    opened = commitment(game, *(found[key] for key in ("marker", "salt", "kind", "name")))
                    require(opened == commitments[found["marker"]], "marker")
                    checked["openings"] += 1
    require(not sealed, "unopened seed")
    require(export["fingerprint"] == fingerprint(game, kind, steps), "fingerprint")
    return checked
