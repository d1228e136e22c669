// Plain syntax throughout: this file has to load on the versions that it refuses.

/**
 * @param {string} version such as "20.19.0"
 * @returns {string | null} why Paicha cannot run on it
 */
export function nodeVersionProblem(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number)
  // These are the versions that can require() an ES module, which dependencies rely on.
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return null
  return `Paicha needs Node.js 20.19+, 22.12+ or 24 (recommended). This is Node.js ${version}.`
}

/** @returns {void} */
export function refuseOldNode() {
  const problem = nodeVersionProblem(process.versions.node)
  if (!problem) return
  console.error(problem)
  process.exit(3)
}
