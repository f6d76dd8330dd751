"""OpenMM's CUDA platform agrees with its Reference platform on a box of water, and conserves energy.

With no arguments it tries two settings. Others are given as PRECISION:METHOD, such as double:PME.
"""

import sys
from typing import Any

import numpy as np
import openmm
from openmm import app, unit

# The largest error in a force, as a part of the typical force. Even in double precision some parameters are floats.
TOLERANCES = {"single": 1e-4, "mixed": 1e-4, "double": 2e-5}
ENERGY = unit.kilojoule_per_mole


def water() -> Any:
    box = app.Modeller(app.Topology(), [])
    box.addSolvent(app.ForceField("tip3p.xml"), boxSize=openmm.Vec3(1.5, 1.5, 1.5))
    return box


def context(system: Any, box: Any, platform: str, properties: dict[str, str]) -> Any:
    integrator = openmm.VerletIntegrator(0.5 * unit.femtosecond)
    integrator.setConstraintTolerance(1e-6)
    made = openmm.Context(system, integrator, openmm.Platform.getPlatformByName(platform), properties)
    made.setPositions(box.positions)
    return made


def forces(of: Any) -> Any:
    return of.getState(forces=True).getForces(asNumpy=True).value_in_unit(ENERGY / unit.nanometer)


def energies(of: Any) -> tuple[float, float]:
    state = of.getState(energy=True)
    return state.getPotentialEnergy().value_in_unit(ENERGY), state.getKineticEnergy().value_in_unit(ENERGY)


def agrees(box: Any, precision: str, method: str) -> bool:
    system = app.ForceField("tip3p.xml").createSystem(
        box.topology, nonbondedMethod=getattr(app, method), nonbondedCutoff=0.7, ewaldErrorTolerance=1e-4
    )
    reference = context(system, box, "Reference", {})
    cuda = context(system, box, "CUDA", {"Precision": precision, "UseCpuPme": "false"})
    expected = forces(reference)
    force_error = np.abs(forces(cuda) - expected).max() / np.sqrt(np.mean(expected**2))
    energy_error = abs(energies(cuda)[0] / energies(reference)[0] - 1)

    cuda.applyConstraints(1e-6)
    cuda.setVelocitiesToTemperature(300, 1)
    before = energies(cuda)
    cuda.getIntegrator().step(40)
    after = energies(cuda)
    # As a part of what moved between potential and kinetic energy, so that a simulation which stands still fails.
    drift = abs(sum(after) - sum(before)) / abs(after[1] - before[1])

    print(f"{precision} {method}: forces {force_error:.1e}, energy {energy_error:.1e}, drift {drift:.1e}", flush=True)
    return bool(force_error < TOLERANCES[precision] and energy_error < 1e-5 and drift < 0.05)


def main() -> int:
    box = water()
    settings = [setting.split(":") for setting in sys.argv[1:] or ["mixed:PME", "double:NoCutoff"]]
    results = [agrees(box, precision, method) for precision, method in settings]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
