import { expect, it } from 'vitest'
import { formatBytes, LIMITS } from './limits'

it('never prints a size past a limit as the limit', () => {
  const sizes = [12, 512 * 1024, 512 * 1024 + 1, LIMITS.stepOutputBytes, LIMITS.stepOutputBytes + 1]
  expect(sizes.map(formatBytes)).toEqual(['12 B', '512 KB', '513 KB', '8 MB', '8.1 MB'])
})
