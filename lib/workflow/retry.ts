import { z } from 'zod'

const MOST_RETRIES = 100
const DAY_IN_SECONDS = 24 * 3600
const count = z.int().min(0).max(MOST_RETRIES)
const seconds = z.number().min(0).max(DAY_IN_SECONDS)

const policySchema = z.strictObject({
  max_retries: count,
  delay_s: seconds.default(1),
  backoff: z.number().min(1).max(10).default(2),
  max_delay_s: seconds.default(3600),
})

/** A number is short for `max_retries`. */
export const retrySchema = z.preprocess(
  (given) => (typeof given === 'number' ? { max_retries: given } : given),
  policySchema,
)

/** The pause before the next try, after `retries` earlier ones. `null` when none is left. */
export function retryDelaySeconds(setting: unknown, retries: number): number | null {
  const policy = retrySchema.safeParse(setting).data
  if (!policy || retries >= policy.max_retries) return null
  return Math.min(policy.delay_s * policy.backoff ** retries, Math.max(policy.max_delay_s, policy.delay_s))
}
