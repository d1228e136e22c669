import { log } from '@/lib/platform/config/log'
import { type Family, gauge } from './family'
import { FIGURES } from './figures'
import { inTime } from './in-time'

/** A query that hangs is joined by later scrapes. Repeating it would use up the pool. */
const underWay = new Map<string, Promise<Family[]>>()

/** A figure that cannot be read is left out and flagged. A 0 would pass for good news. */
export async function databaseFamilies(): Promise<Family[]> {
  const readings = await Promise.all(
    Object.entries(FIGURES).map(async ([figure, read]) => ({
      figure,
      families: await attempt(figure, read),
    })),
  )
  const flags = readings.map(({ figure, families }) => ({ value: families ? 1 : 0, labels: { figure } }))
  return [
    ...readings.flatMap(({ families }) => families ?? []),
    gauge('paicha_figure_readable', '0 if the figure could not be read, and is left out.', flags),
  ]
}

async function attempt(figure: string, read: () => Promise<Family[]>): Promise<Family[] | null> {
  const reading = underWay.get(figure) ?? read().finally(() => underWay.delete(figure))
  underWay.set(figure, reading)
  try {
    return await inTime(reading)
  } catch (error) {
    log.warn('A figure could not be read', { figure, error })
    return null
  }
}
