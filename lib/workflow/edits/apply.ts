import { AppError, isAppError } from '@/lib/base/errors'
import { isObject } from '@/lib/base/json'
import { LIMITS } from '@/lib/base/limits'
import { checkNodeCount, type Definition } from '../definition'
import { Draft } from './draft'
import { type Op, opSchema } from './ops'
import { atOp, storable } from './refusals'

/** As for a request body, so that what an edit stores can be exported and imported again. */
const MOST_LEVELS = 200
const OP_NAMES = opSchema.options.map(({ shape }) => shape.op.value)

/** Applies the whole batch, or throws. What it does not touch is shared with `definition`. */
export function applyOps(definition: Definition, ops: Op[]): Definition {
  if (ops.length === 0) return definition
  const draft = new Draft(definition)
  ops.forEach((op, index) => {
    try {
      draft.apply(op)
    } catch (error) {
      throw isAppError(error) ? atOp(index, op.op, error) : error
    }
  })
  const edited = draft.definition()
  checkNodeCount(edited.nodes.length)
  return edited
}

/** Checks operations from outside, and returns them as they will be after a trip through JSON. */
export function readOps(input: unknown): Op[] {
  if (!Array.isArray(input) || input.length === 0) {
    throw new AppError('invalid-op', {
      en: '“ops” must be a list of at least one operation.',
      zh: '“ops”必须是至少含一项操作的列表。',
    })
  }
  if (input.length > LIMITS.opsPerEdit) {
    throw new AppError('edit-too-large', {
      en: `The edit has ${input.length} operations; the limit is ${LIMITS.opsPerEdit}.`,
      zh: `本次修改含 ${input.length} 项操作，上限为 ${LIMITS.opsPerEdit} 项。`,
    })
  }
  return Array.from(input, (op: unknown, index) => {
    const name = OP_NAMES.find((known) => isObject(op) && op.op === known) ?? null
    try {
      if (!name) throw unknownOp()
      checkDepth(op, MOST_LEVELS - 2)
      return JSON.parse(JSON.stringify(withUnsetSpelledOut(storable(opSchema, op as Op))))
    } catch (error) {
      throw isAppError(error) ? atOp(index, name, error) : error
    }
  })
}

/** A server action delivers `undefined`, which takes a key away and which JSON would lose. */
function withUnsetSpelledOut(op: Op): Op {
  if (!('set' in op)) return op
  const absent = Object.keys(op.set).filter((key) => op.set[key] === undefined)
  return absent.length === 0 ? op : { ...op, unset: [...(op.unset ?? []), ...absent] }
}

function checkDepth(value: unknown, levelsLeft: number): void {
  if (typeof value !== 'object' || value === null) return
  if (levelsLeft === 0) {
    throw new AppError('too-deep', {
      en: `It is nested deeper than the limit of ${MOST_LEVELS} levels.`,
      zh: `嵌套超过 ${MOST_LEVELS} 层的上限。`,
    })
  }
  for (const inner of Object.values(value)) checkDepth(inner, levelsLeft - 1)
}

function unknownOp(): AppError {
  return new AppError('invalid-op', {
    en: `It must be an object whose “op” is one of ${OP_NAMES.join(', ')}.`,
    zh: `操作必须是对象，且“op”为 ${OP_NAMES.join('、')} 之一。`,
  })
}
