import type { Order } from './order'
import { semver } from './semver'

/** Semantic versions with up to four numbers, whatever their case. */
export const nuget: Order = {
  reads: (version) => /^\d+(\.\d+){0,3}(-[\w.-]+)?(\+[\w.-]+)?$/.test(version),
  compare: (a, b) => semver.compare(a.toLowerCase(), b.toLowerCase()),
}
