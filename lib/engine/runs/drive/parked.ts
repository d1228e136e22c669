import type { StepToRun } from '@/lib/workflow/scheduler/step'
import type { Rest } from './lease'

/**
 * Through a pause up to this long the run stays `running`. Retries get longer, so that whoever waits
 * for the run's result is not told "waiting" between two tries.
 */
const BRIEF_MS = { timer: 5_000, retry: 60_000, children: 0, 'pausing-children': 60_000 }
/** Keeps a driver whose clock is ahead of the database's from asking after a child without pause. */
const LEAST_SUSPENSION_MS = 100
const WORTH_LEAVING_MS = 500

export type ParkReason = keyof typeof BRIEF_MS

interface Parked {
  step: StepToRun
  forChildren: boolean
  due: number
  brief: boolean
}

/** The steps of a run that wait for a time, or for the runs below them. */
export class ParkedSteps {
  private steps: Parked[] = []

  /** Returns whether the pause is brief. */
  add(step: StepToRun, reason: ParkReason, wakeAt: Date | null): boolean {
    const wanted = wakeAt?.getTime() ?? Number.POSITIVE_INFINITY
    const forChildren = reason === 'children' || reason === 'pausing-children'
    const due = forChildren ? Math.max(wanted, Date.now() + LEAST_SUSPENSION_MS) : wanted
    const brief = due - Date.now() <= BRIEF_MS[reason]
    this.steps.push({ step, forChildren, due, brief })
    return brief
  }

  get hasSuspended(): boolean {
    return this.steps.some(({ forChildren }) => forChildren)
  }

  /** A run below has news. */
  nudge(): void {
    for (const parked of this.steps) if (parked.forChildren) parked.due = 0
  }

  takeDue(): StepToRun[] {
    const now = Date.now()
    const due = this.steps.filter((parked) => parked.due <= now)
    this.steps = this.steps.filter((parked) => parked.due > now)
    return due.map(({ step }) => step)
  }

  /** How to leave the run, or `null` to stay. A brief pause is sat out, unless other runs need the place. */
  rest(crowded: boolean): Rest | null {
    const brief = this.steps.some((parked) => parked.brief)
    const left = this.millisecondsLeft()
    if (left === 0 || (brief && (!crowded || left < WORTH_LEAVING_MS))) return null
    return { brief, wakeAt: Number.isFinite(left) ? new Date(this.earliest()) : null }
  }

  millisecondsLeft(): number {
    return Math.max(this.earliest() - Date.now(), 0)
  }

  private earliest(): number {
    return Math.min(...this.steps.map(({ due }) => due))
  }
}
