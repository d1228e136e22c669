import type { Definition } from '../definition'
import { vocabulary } from '../vocabulary'
import { checkAnswers } from './answers'
import { checkBranches } from './branches'
import { checkConflicts } from './conflicts'
import { Context } from './context'
import { withFixesPlaced } from './fixes'
import { checkGates } from './gates'
import { checkInstalled } from './installed'
import { checkJoins } from './joins'
import { checkLiterals } from './literals'
import { checkNumbers } from './numbers'
import type { Problem } from './problem'
import { checkSettings } from './settings'
import type { Setup } from './setup'
import { checkLoops, checkReach, checkReferences } from './structure'
import { checkSyntax } from './syntax'
import { checkValues } from './values'

/** Every problem of a workflow, at once, errors first. Without `setup`, tools and models are not checked. */
export function validate(definition: Definition, setup?: Setup): Problem[] {
  const context = new Context(definition, setup)
  const answers = checkAnswers(context)
  const found = [
    ...checkReferences(context),
    ...definition.nodes.flatMap((node) => checkSettings(node, context)),
    ...definition.nodes.flatMap(checkSyntax),
    ...Object.values(vocabulary.rules).flatMap((check) => check(context)),
    ...checkLoops(context),
    ...checkJoins(context),
    ...answers.problems,
    ...checkValues(context, answers.explained),
    ...checkReach(context),
    ...checkBranches(context),
    ...checkGates(context),
    ...checkConflicts(context),
    ...checkLiterals(context),
    ...checkNumbers(definition),
    ...checkInstalled(context),
  ]
  const problems = withFixesPlaced(found, definition)
  return [
    ...problems.filter(({ severity }) => severity === 'error'),
    ...problems.filter(({ severity }) => severity === 'warning'),
  ]
}
