import { Environment, Interpreter } from '@huggingface/jinja'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { isHugeInteger, isObject, type JsonObject } from '@/lib/base/json'
import { LIMITS } from '@/lib/base/limits'
import { getPath } from '../path'
import { takesNumbers, withLongIntegers } from './long-integers'
import { isTemplate } from './source-text'
import {
  CONSTANTS,
  filterName,
  guardedOperand,
  parseTemplate,
  type Syntax,
  spell,
  WHOLE_PAYLOAD,
} from './syntax'

type Value = ReturnType<Interpreter['evaluate']>
type Statement = Parameters<Interpreter['evaluate']>[0]

const STEP_BUDGET = 1_000_000

/** Jinja, except that reading what is not there is an error: a missing answer must not pick the `else`. */
class StrictInterpreter extends Interpreter {
  private readonly scope: Environment
  private readonly inputs: JsonObject
  private readonly mayBeMissing = new Set<Syntax>()
  private readonly callees = new Set<Syntax>()
  private readonly operands = new Map<Syntax, Value | null>()
  private steps = 0

  constructor(scope: Environment, inputs: JsonObject) {
    super(scope)
    this.scope = scope
    this.inputs = inputs
  }

  override evaluate(statement: Statement, environment: Environment): Value {
    const syntax = statement as Syntax | undefined
    if (!syntax) return super.evaluate(statement, environment)
    if (syntax.type === 'Evaluated') return syntax.value as Value
    this.spend(1)
    this.prepare(syntax)
    const own = this.withOwnFilter(this.withOwnSum(syntax, environment), environment)
    const value = this.unrounded(syntax, super.evaluate(own, environment))
    if (this.operands.has(syntax)) this.operands.set(syntax, value)
    if (syntax.type === 'FilterExpression') this.checkAttribute(syntax, value)
    if (typeof value.value === 'string' || Array.isArray(value.value)) {
      if (value.value.length > LIMITS.stepOutputBytes) throw new Error('it builds a value that is too large')
    }
    if (syntax.type !== 'Identifier' && syntax.type !== 'MemberExpression') return value
    // `answer.values` without such a member would otherwise give the built-in method.
    const method = value.type === 'FunctionValue' && !this.callees.has(syntax)
    if (value.type !== 'UndefinedValue' && !method) return value
    if (!this.mayBeMissing.has(syntax)) throw missing(spell(syntax))
    return super.evaluate(undefined, environment)
  }

  /** The library has no `urlencode` and takes no new filters, so it is handed the result as a literal. */
  private withOwnFilter(syntax: Syntax, environment: Environment): Statement {
    if (syntax.type !== 'FilterExpression' || filterName(syntax) !== 'urlencode') return syntax as Statement
    const operand = toJson(this.evaluate(syntax.operand as Statement, environment))
    return { type: 'StringLiteral', value: urlEncoded(operand) } as Statement
  }

  private withOwnSum(syntax: Syntax, environment: Environment): Syntax {
    const operator = syntax.type === 'BinaryExpression' && String((syntax.operator as Syntax).value)
    if (!operator || !takesNumbers(operator)) return syntax
    const a = this.evaluate(syntax.left as Statement, environment)
    const b = this.evaluate(syntax.right as Statement, environment)
    const [left, right] = [a, b].map((value) => ({ type: 'Evaluated', value }))
    return withLongIntegers(syntax, operator, a.value, b.value) ?? { ...syntax, left, right }
  }

  /** An id that is too long for a number goes through `int` as its digits. */
  private unrounded(syntax: Syntax, result: Value): Value {
    if (syntax.type !== 'FilterExpression' || filterName(syntax) !== 'int') return result
    const operand = this.operands.get(syntax.operand as Syntax)
    return operand && isHugeInteger(operand.value) ? operand : result
  }

  private spend(steps: number): void {
    this.steps += steps
    if (this.steps > STEP_BUDGET) throw new Error(`it takes more than ${STEP_BUDGET} steps`)
  }

  private prepare(syntax: Syntax): void {
    if (syntax.type === 'Identifier') this.declare(syntax.value as string)
    if (syntax.type === 'CallExpression') this.callees.add(syntax.callee as Syntax)
    if (syntax.type === 'CallStatement') this.callees.add((syntax.call as Syntax).callee as Syntax)
    if (syntax.type === 'FilterExpression') this.operands.set(syntax.operand as Syntax, null)
    let guarded = guardedOperand(syntax)
    for (; guarded; guarded = guarded.type === 'MemberExpression' ? (guarded.object as Syntax) : null) {
      this.mayBeMissing.add(guarded)
    }
  }

  /** Converts an input when it is first read, so that a large payload costs nothing. */
  private declare(name: string): void {
    if (this.scope.variables.has(name)) return
    if (Object.hasOwn(CONSTANTS, name)) this.scope.set(name, CONSTANTS[name])
    else if (Object.hasOwn(this.inputs, name)) this.scope.set(name, this.inputs[name])
    else if (name === WHOLE_PAYLOAD) this.scope.set(name, { ...this.inputs })
    else if (name === 'range') this.scope.set(name, (...bounds: number[]) => this.range(bounds))
  }

  private range(bounds: number[]): number[] {
    const [start = 0, stop = 0, step = 1] = bounds.length === 1 ? [0, ...bounds] : bounds
    if (step === 0) throw new Error('the step of a range cannot be 0')
    const length = Math.max(0, Math.ceil((stop - start) / step))
    this.spend(length)
    return Array.from({ length }, (_, index) => start + index * step)
  }

  /** These filters read a member of each item, and would pass over an item that lacks it. */
  private checkAttribute(syntax: Syntax, result: Value): void {
    const name = filterName(syntax)
    if (name === 'map' && (result.value as Value[]).some((item) => item.type === 'UndefinedValue')) {
      throw missing(`${spell(syntax.operand as Syntax)} | map(…)`)
    }
    if (name !== 'selectattr' && name !== 'rejectattr') return
    const [attribute, test] = ((syntax.filter as Syntax).args as Syntax[]).map((each) => String(each.value))
    if (!attribute || test === 'defined' || test === 'undefined') return
    const items = toJson(this.operands.get(syntax.operand as Syntax) as Value) as unknown[]
    if (items.some((item) => getPath(item, attribute) === undefined)) throw missing(attribute)
  }
}

function urlEncoded(value: unknown): string {
  const encode = (part: unknown): string => {
    if (typeof part === 'object') throw new Error('urlencode takes text, a number, or an object of them')
    return encodeURIComponent(String(part).toWellFormed())
  }
  return isObject(value)
    ? Object.entries(value)
        .map((pair) => pair.map(encode).join('='))
        .join('&')
    : encode(value)
}

function missing(name: string): AppError {
  return new AppError('missing-value', {
    en: `The template reads “${name}”, which has no value here.`,
    zh: `模板读取了“${name}”，但此处没有这个值。`,
  })
}

function toJson({ value }: Value): unknown {
  if (Array.isArray(value)) return value.map(toJson)
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, each]) => [key, toJson(each)]))
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Error('the result is not a number')
  return value ?? null
}

function evaluate(text: string, inputs: JsonObject, keepType: boolean): unknown {
  if (!isTemplate(text)) return text
  try {
    const { program, soleExpression } = parseTemplate(text)
    const scope = new Environment()
    if (Object.hasOwn(inputs, 'namespace')) scope.variables.delete('namespace')
    const root = (keepType && soleExpression) || program
    return toJson(new StrictInterpreter(scope, inputs).evaluate(root, scope))
  } catch (error) {
    if (isAppError(error)) throw error
    throw new AppError('template-failed', {
      en: `The template could not be filled in: ${messageOf(error)}`,
      zh: `模板无法求值：${messageOf(error)}`,
    })
  }
}

export function renderText(text: string, inputs: JsonObject): string {
  return evaluate(text, inputs, false) as string
}

/** Fills in every string inside a JSON value. One that is exactly one `{{ … }}` keeps its type. */
export function renderValue(value: unknown, inputs: JsonObject): unknown {
  if (typeof value === 'string') return evaluate(value, inputs, true)
  if (Array.isArray(value)) return value.map((item) => renderValue(item, inputs))
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, renderValue(each, inputs)]))
}
