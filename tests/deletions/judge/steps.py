"""The steps that a run draws from. Each acts and yields what it did, and the oracle judges at every yield.

A step that finds nothing to act on yields nothing. Steps look only at the model, so a seed always gives the same ones.
They stay out of the few corners where the rules allow two outcomes, and a comment says so.
"""

from dataclasses import replace

from tests.deletions.judge.manifests import SPINNAKER_SERVICES
from tests.deletions.judge.model import CONTAINERS, DATA, RESOURCES, TEMPLATES, Spec

CASCADES = ("Background", "Foreground", "Orphan")
PLAIN = ("ConfigMap", "Secret", "Claim", "StatefulSet", "DeletingStatefulSet")
COMPOSERS = ("Bundle", *sorted(TEMPLATES))


def one_of(world, candidates):
    """A list of one candidate, or of none."""
    candidates = list(candidates)
    return world.random.sample(candidates, min(1, len(candidates)))


def users_own(world, *kinds):
    return [each for each in world.model.all(*kinds or (*COMPOSERS, "SpinnakerService")) if not each.origin]


def healthy(world, *kinds, fleets=True):
    return [each for each in users_own(world, *kinds) if each.active and (fleets or not each.spec.for_each)]


def new_parts(world, kind, holder):
    """One group of parts, for a resource of the kind `holder`."""
    part = world.spec(kind)
    if kind == "Checks":
        token = replace(part, kind="Token", name=f"{part.name}-token")
        return token, part.plus(replace(part, kind="PingdomCheck", group=""))
    if kind == "Namespace":
        return part, world.spec(world.random.choice(["ConfigMap", "Claim"]), part.name, group=part.group)
    if kind in COMPOSERS:
        inner = ["ConfigMap", world.random.choice([*PLAIN, "Claim", *["Password"] * 2 * (kind == "Bundle")])]
        is_fleet = (kind, holder) == ("ObjectTemplate", "Bundle") and world.random.random() < 0.5
        part = replace(part.plus(*map(world.spec, inner)), for_each=part.name * is_fleet)
        if is_fleet:
            world.create(world.spec("ConfigMap"), label=part.for_each)
    return (part,)


def part_kinds(spec):
    extra = {"Bundle": ["Password"], "ClusterObjectTemplate": [] if spec.for_each else ["Volume", "Namespace", "CRD"]}
    return [*PLAIN, "Bundle", "ObjectTemplate", "Checks", *extra.get(spec.kind, [])]


def create(world, kind, is_fleet):
    spec = world.spec(kind)
    usual = {"Bundle": ["Claim", "Password", "Job"], "ClusterObjectTemplate": ["Namespace", "CRD"]}.get(kind, ["Claim"])
    if is_fleet:
        spec, usual = replace(spec, for_each=spec.name), ["Claim"]
        for _ in range(2):
            world.create(world.spec("ConfigMap"), label=spec.for_each)
    for part_kind in ("ConfigMap", *usual, world.random.choice(part_kinds(spec))):
        spec = spec.plus(*new_parts(world, part_kind, kind))
    yield f"create {'the fleet ' * is_fleet}{world.create(spec)} with {', '.join(part.key for part in spec.parts)}"


def create_spinnaker(world):
    # Its outputs have fixed names, and the last one's may be left.
    if not any("SpinnakerService" in line for line in world.story):
        kinds = ("Deployment", "Service")
        parts = [Spec(kind, f"spin-{name}", world.home, name) for name in SPINNAKER_SERVICES for kind in kinds]
        yield f"create {world.create(world.spec('SpinnakerService').plus(*parts))}"


def add(world):
    for resource in one_of(world, (each for each in users_own(world, *COMPOSERS) if not each.deleted)):
        parts = new_parts(world, world.random.choice(part_kinds(resource.spec)), resource.spec.kind)
        world.edit(resource, replace(resource.spec, typo="").plus(*parts))
        yield f"add {parts[-1].key} to {resource}"


def drop(world, choices=None):
    """Of a resource's own parts, or of those of a resource in it."""
    choices = choices or [
        (resource, part)
        for resource in users_own(world)
        for outer in resource.spec.parts
        for part in (outer, *outer.parts)
        if not resource.deleted and part.group and part.kind != "Job"
    ]
    for resource, part in one_of(world, choices):
        group = [each for each in resource.spec.parts if each.group == part.group]
        resource.dropped += [group] if group else []
        world.edit(resource, replace(resource.spec, typo="").without(part.group))
        yield f"drop {part.key} from {resource}"


def drop_data(world):
    choices = [
        (resource, part)
        for resource in healthy(world)
        for part in resource.spec.parts
        if any(each.kind in DATA for each in (part, *part.parts))
    ]
    if choices:
        yield from drop(world, choices)
        yield from world.random.choice([bring_back, end_hold])(world)


def can_want_again(world, resource):
    """The rules leave open whether wanting a released object again needs `adopt`."""
    makers = {str(resource), *(part.name for group in (resource.spec.parts, *resource.dropped) for part in group)}
    released = [thing for thing in world.model.all() if thing.released]
    is_ending = any(thing.deleted for thing in world.model.family(resource))
    return not is_ending and not any(thing.origin.endswith(tuple(makers)) for thing in released)


def bring_back(world):
    choices = [(each, group) for each in healthy(world) if can_want_again(world, each) for group in each.dropped]
    # A password that has gone may or may not count as lost.
    choices = [(each, g) for each, g in choices if g[0].kind != "Password" or g[0].key in world.model.things]
    for resource, group in one_of(world, choices):
        resource.dropped.remove(group)
        world.edit(resource, resource.spec.plus(*group))
        yield f"bring {group[-1].key} back into {resource}"


def mistype(world):
    for resource in one_of(world, (each for each in healthy(world) if len(world.model.outputs(each)) > len(each.held))):
        typos = ["renders nothing", "renders nothing", "does not parse", "misspells a kind"]
        typo = world.random.choice(typos) if resource.spec.kind in TEMPLATES else "misspells a name"
        world.edit(resource, replace(resource.spec, typo=typo))
        yield f"edit {resource} so that it {typo}"
        if world.random.random() < 0.7:
            world.edit(resource, replace(resource.spec, typo=""))
            yield f"correct {resource}"


def change_part(world, resource, part, **changes):
    parts = tuple(replace(each, **changes) if each.key == part.key else each for each in resource.spec.parts)
    world.edit(resource, replace(resource.spec, parts=parts))


def recreate(world):
    resources = healthy(world, *COMPOSERS, fleets=False)
    choices = [(each, part) for each in resources for part in each.spec.parts if part.kind in ("Claim", "Secret")]
    for resource, part in one_of(world, choices):
        change_part(world, resource, part, revision=part.revision + 1)
        yield f"change an immutable field of {part.key} in {resource}, with recreate"
        if resource.refused:
            change_part(world, resource, part, revision=part.revision)
            yield "undo that"


def adopt(world):
    for resource in one_of(world, healthy(world, *COMPOSERS, fleets=False)):
        part = world.create(world.spec(world.random.choice(PLAIN))).spec
        world.edit(resource, replace(resource.spec, adopt=False).plus(part))
        yield f"make {part.key} by hand, and add it to {resource}"
        if world.random.random() < 0.6:
            world.edit(resource, replace(resource.spec, adopt=True))
            yield f"let {resource} adopt"
        else:
            world.edit(resource, resource.spec.without(part.group))
            yield f"drop {part.key} from {resource}"


def move(world):
    resources = healthy(world, *COMPOSERS, fleets=False)
    choices = [
        (old, new, part)
        for old in resources
        for new in resources
        for part in old.spec.parts
        if new is not old and part.kind in (*PLAIN, "Bundle") and part.namespace == world.home
    ]
    for old, new, part in one_of(world, choices):
        yield from mark(world, [world.model.things[part.key]], "Orphan")
        edits = [(old, old.spec.without(part.group), "out of"), (new, replace(new.spec, adopt=True).plus(part), "into")]
        for resource, spec, direction in world.random.sample(edits, 2):
            world.edit(resource, spec)
            yield f"move {part.key} {direction} {resource}"
        yield from mark(world, [world.model.things[part.key]], "")


def want_what_it_reads(world):
    for resource in one_of(world, healthy(world, *sorted(TEMPLATES))):
        before = resource.spec
        if before.for_each:
            read, spec = "its members", before.plus(Spec("ConfigMap", "", world.home))
        else:
            source = world.create(world.spec("ConfigMap")).spec
            read, spec = f"its source {source.key}", replace(before, source=source.name).plus(source)
        world.edit(resource, replace(spec, adopt=True))
        yield f"make {resource} render {read}, with adopt"
        world.edit(resource, before)
        yield "undo that"


def copy(world):
    kinds = ("ConfigMap", "Secret", "Password", "Claim")
    for original in one_of(world, (each for each in world.model.all(*kinds) if each.owner and each.owner.active)):
        kind = original.spec.kind.replace("Password", "Secret")
        made = world.create(world.spec(kind, original.spec.namespace), like=world.get(original))
        world.nudge(original.owner)
        yield f"copy {original} to {made} with its labels and annotations, and reconcile {original.owner}"


def move_in(world):
    """A bystander uses a Namespace or a CRD that a template made."""
    for container in one_of(world, (each for each in world.model.all(*sorted(CONTAINERS)) if each.owner)):
        name, resource = container.spec.name, container.owner
        is_crd = container.spec.kind == "CRD"
        guest = world.create(world.spec("Widget", group=name) if is_crd else world.spec("Secret", name))
        yield f"put {guest} in {container}"
        if container.spec in resource.spec.parts and not resource.deleted and world.random.random() < 0.7:
            yield from drop(world, [(resource, container.spec)])
            if world.random.random() < 0.5:
                world.delete(guest)
                # The operator cannot watch every kind that a Namespace may hold.
                world.nudge(resource)
                yield f"delete {guest}, and reconcile {resource}"


def mark(world, outputs=None, value=None):
    # The rules leave open whether a resource counts as data if all of its own is marked.
    outputs = [
        each
        for each in outputs or world.model.all()
        if each.owner
        and each.spec.kind not in ("Token", "Checks", "PingdomCheck")
        and not each.deleted
        and not (each.owner.origin and world.model.is_data(each))
    ]
    for output in one_of(world, outputs):
        marks = ["Orphan", "Delete"] if world.model.is_data(output) else ["Orphan"]
        output.mark = world.random.choice(marks) if value is None else value
        world.annotate(output, "deletion-policy", output.mark)
        yield f"mark {output} {output.mark!r}"


def end_hold(world):
    held = [each for each in world.model.all() if each.owner and each in each.owner.held and world.model.is_data(each)]
    for output in one_of(world, held):
        if output.owner.origin or world.random.random() < 0.3:
            world.delete(output)
            yield f"delete the held {output} by hand"
        else:
            yield from mark(world, [output], "Delete")


def delete_output(world):
    outputs = [each for each in world.model.all(*PLAIN) if each.owner and each.owner.active]
    for output in one_of(world, outputs):
        world.delete(output)
        yield f"delete {output} by hand"


def lose_password(world):
    bundles = [each for each in healthy(world, "Bundle") if any(part.kind == "Claim" for part in each.spec.parts)]
    choices = [(each, part) for each in bundles for part in each.spec.parts if part.kind == "Password"]
    for bundle, part in one_of(world, choices):
        world.model.lost_passwords.add((part.key, part.rotate))
        world.delete(world.model.things[part.key])
        yield f"delete {part.key}, which is beside a claim"
        change_part(world, bundle, part, rotate=part.rotate + 1)
        yield f"rotate {part.key}"


def change_members(world):
    # While a template is mistaken, a departed member's outputs may go or stay.
    fleets = [each for each in world.model.all() if each.spec.for_each and not each.spec.typo]
    for fleet in one_of(world, fleets):
        label = fleet.spec.for_each
        members = [each for each in world.model.all() if each.joins == label]
        if len(members) < 2 and not fleet.deleted:
            yield f"give {fleet} the member {world.create(world.spec('ConfigMap'), label=label)}"
        for member in one_of(world, members):
            if world.random.random() < 0.4 and (member.label or can_want_again(world, fleet)):
                world.label(member, "" if member.label else label)
                yield f"make {member} {'match' if member.label else 'stop matching'} {fleet}"
            else:
                # Until the operator has run, the garbage collector can take an orphaned member's outputs.
                is_stopped = fleet.suspended or fleet.observing
                cascade = world.random.choice(CASCADES[:2] if is_stopped else ["Orphan", *CASCADES])
                world.delete(member, cascade)
                yield f"delete {member}, of {fleet} ({cascade})"


def suspend(world, resources=None):
    for resource in one_of(world, resources or (each for each in users_own(world) if not each.deleted)):
        resource.suspended = not resource.suspended
        world.annotate(resource, "suspend", "true" * resource.suspended)
        yield f"{'suspend' if resource.suspended else 'resume'} {resource}"


def observe(world, resources=None):
    for resource in one_of(world, resources or users_own(world)):
        resource.observing = not resource.observing
        world.annotate(resource, "observe-only", "true" * resource.observing)
        yield f"{'start' if resource.observing else 'stop'} observing {resource}"


def carry_on(world):
    for resource in one_of(world, (each for each in users_own(world) if each.suspended or each.observing)):
        yield from (observe if resource.observing else suspend)(world, [resource])


def switch_policy(world, resources=None):
    for resource in one_of(world, resources or users_own(world)):
        policy = "Orphan" if resource.spec.policy == "Delete" else "Delete"
        world.edit(resource, replace(resource.spec, policy=policy))
        yield f"set the policy of {resource} to {policy}"


def delete(world, resources=None, cascade=None):
    ownerless = [each for each in world.model.all(*COMPOSERS, "SpinnakerService") if not (each.owner or each.deleted)]
    for resource in one_of(world, resources or ownerless):
        cascade = cascade or world.random.choice(CASCADES)
        world.delete(resource, cascade)
        yield f"delete {resource} ({cascade})"


def protect_and_delete(world):
    """Steps that would seldom meet by chance."""
    for resource in one_of(world, healthy(world)):
        if world.random.random() < 0.6:
            yield from suspend(world, [resource])
        protect = world.random.choice([mark, switch_policy, observe])
        yield from protect(world, world.model.outputs(resource) if protect is mark else [resource])
        yield from delete(world, [resource], world.random.choice(["Foreground", *CASCADES]))
        if resource.observing:
            yield from observe(world, [resource])


def delete_checks_with_token(world):
    token, checks = map(world.create, new_parts(world, "Checks", ""))
    yield f"create {checks} and {token}"
    cascade = world.random.choice(CASCADES)
    for thing in world.random.sample([token, checks], 2):
        world.delete(thing, cascade)
    yield f"delete both at once ({cascade})"


def restore(world):
    """Of a resource with its outputs and members, or of one member of a fleet that lives on."""
    model = world.model
    whole = [each for each in healthy(world) if all(t.spec.namespace == world.home for t in model.family(each)[1:])]
    for resource in one_of(world, (each for each in whole if not any(t.deleted for t in model.family(each)))):
        family, last = model.family(resource), []
        if model.members(resource) and world.random.random() < 0.4:
            # To a fleet that was not restored, a member that comes before its data is a new member.
            last = one_of(world, model.members(resource))
            family = [thing for output in family if output.member in last for thing in model.family(output)]
        else:
            family += [member for each in family for member in model.members(each)]
        order = [
            thing for thing in world.random.sample(family, len(family)) if thing.spec.kind != "PingdomCheck"
        ] + last
        is_running = world.random.random() < 0.7
        world.story.append(f"   lose, and restore in this order: {', '.join(map(str, order))}")
        saved = world.lose(order)
        for thing in order:
            if is_running:
                world.resume()
                world.operator.settle()
            world.restore(thing, saved[thing])
        for thing in family:
            thing.owner = None
        for thing in (each for each in family if each.spec.kind in RESOURCES):
            thing.held = set()
        yield f"restore {'with' if is_running else 'without'} the operator running"


# Each step, and how many of its cards are in the deck.
DECK = {
    add: 2,
    adopt: 1,
    bring_back: 1,
    carry_on: 2,
    change_members: 5,
    copy: 2,
    create_spinnaker: 1,
    delete: 2,
    delete_checks_with_token: 1,
    delete_output: 1,
    drop: 3,
    drop_data: 3,
    end_hold: 1,
    lose_password: 1,
    mark: 2,
    mistype: 2,
    move: 1,
    move_in: 2,
    observe: 1,
    protect_and_delete: 2,
    recreate: 1,
    restore: 3,
    suspend: 1,
    switch_policy: 1,
    want_what_it_reads: 1,
}
# One resource of each row is kept alive, as its kind and whether it is a fleet.
CAST = (
    [("Bundle", False)],
    [("ObjectTemplate", True), ("ClusterObjectTemplate", True)],
    [("ObjectTemplate", False), ("ClusterObjectTemplate", False), ("ClusterObjectTemplate", False)],
)


def draw(world):
    """Steps without end. Dealing from a deck makes even a short run varied."""
    while True:
        cards = [step for step, count in DECK.items() for _ in range(count)]
        for step in world.random.sample(cards, len(cards)):
            living = {(each.spec.kind, bool(each.spec.for_each)) for each in users_own(world) if not each.deleted}
            for row in CAST:
                if living.isdisjoint(row):
                    yield from create(world, *world.random.choice(row))
            yield from step(world)
