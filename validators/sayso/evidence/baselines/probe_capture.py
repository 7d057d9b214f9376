"""Capture what a probe does, and refuse a probe that could never show a break."""

from sayso.base.errors import CannotTell, UsageError
from sayso.evidence.baselines import launchers, probes
from sayso.evidence.baselines.probes import MASKED, NO_LINE_END, Observation, Probe, ProbeConditions
from sayso.project.project import Project


def capture(project: Project, probe: Probe, conditions: ProbeConditions) -> tuple[Probe, Observation]:
    """Return the probe, marked if it is idle, and what it does. It must do the same in a second run."""
    launchers.require_no_ignored_script(project, probe)
    observation = probes.observe(project, probe, conditions)
    launchers.require_started(project, probe, observation)
    _require_something_shown(probe, observation)
    _require_steady(probe, observation, probes.observe(project, probe, conditions))
    is_idle = _does_the_same_without_code(project, probe, conditions, observation)
    if is_idle and not _succeeds_with_output(observation):
        raise idle_error(probe)
    return probe._replace(is_idle=is_idle), observation


def idle_error(probe: Probe) -> UsageError:
    message = f"`{probe.command}` says nothing about the code: it does the same when the project's files are gone."
    fix = "Check its spelling, and that it runs the working tree's code and not an installed copy."
    return UsageError("idle-probe", message, fix)


def _succeeds_with_output(observation: Observation) -> bool:
    """Return whether the probe ran as meant. It may watch something outside the project, such as a tool's version."""
    return observation["exit code"] == ["0"] and bool(observation.get("stdout")) and not observation.get("stderr")


def _require_something_shown(probe: Probe, observation: Observation) -> None:
    output = "".join("".join(lines) for part, lines in observation.items() if part != "exit code")
    if MASKED in output and not output.replace(MASKED, "").replace(NO_LINE_END, "").strip():
        message = f"The masks hide all that `{probe.command}` prints and writes."
        raise UsageError("idle-probe", message, "Mask only the part that varies.")
    if probe.is_listing and not "".join(observation.get("stdout", [])).strip():
        message = f"`{probe.command}` lists nothing."
        raise UsageError("idle-probe", message, "Make it print a line for each promise, or use --probe.")


def _require_steady(probe: Probe, first: Observation, second: Observation) -> None:
    change = next(probes.compare(probe._replace(is_listing=False), first, second), None)
    if change:
        message = f"`{probe.command}` is unstable: {change.why} between two runs.\n- {change.before}\n+ {change.after}"
        fix = "Mask the part that varies with --mask REGEX, or fix the seed or clock."
        raise UsageError("unstable-probe", message, fix)


def _does_the_same_without_code(
    project: Project, probe: Probe, conditions: ProbeConditions, observation: Observation
) -> bool:
    try:
        return probes.observe(project, probe, conditions, without_code=True) == observation
    except CannotTell:
        return False
