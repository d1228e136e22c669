import type { StepToRun } from '@/lib/scheduler/step'

/**
 * A pause up to this long is sat out by the driver, and the run stays `running`. Retries get longer,
 * so that whoever waits for the run's result is not told "waiting" between two tries.
 */
const HELD_MS = { timer: 5_000, retry: 60_000, children: 0 }
/** Keeps a driver whose clock is ahead of the database's from asking after a child without pause. */
const LEAST_SUSPENSION_MS = 100

export type ParkReason = keyof typeof HELD_MS

interface Parked {
  step: StepToRun
  reason: ParkReason
  due: number
  held: boolean
}

/** The steps of a run that wait for a time, or for the runs below them. */
export class ParkedSteps {
  private steps: Parked[] = []

  /** Returns whether the driver stays for it. */
  add(step: StepToRun, reason: ParkReason, wakeAt: Date | null): boolean {
    const wanted = wakeAt?.getTime() ?? Number.POSITIVE_INFINITY
    const due = reason === 'children' ? Math.max(wanted, Date.now() + LEAST_SUSPENSION_MS) : wanted
    const held = due - Date.now() <= HELD_MS[reason]
    this.steps.push({ step, reason, due, held })
    return held
  }

  get hasSuspended(): boolean {
    return this.steps.some(({ reason }) => reason === 'children')
  }

  /** A run below has news. */
  nudge(): void {
    for (const parked of this.steps) if (parked.reason === 'children') parked.due = 0
  }

  takeDue(): StepToRun[] {
    const now = Date.now()
    const due = this.steps.filter((parked) => parked.due <= now)
    this.steps = this.steps.filter((parked) => parked.due > now)
    return due.map(({ step }) => step)
  }

  holdsDriver(): boolean {
    return this.steps.some(({ held }) => held) || this.millisecondsLeft() === 0
  }

  millisecondsLeft(): number {
    return Math.max(this.earliest() - Date.now(), 0)
  }

  wakeAt(): Date | null {
    return Number.isFinite(this.earliest()) ? new Date(this.earliest()) : null
  }

  private earliest(): number {
    return Math.min(...this.steps.map(({ due }) => due))
  }
}
