import { useFormatter, useTranslations } from 'next-intl'
import { type ChangeEvent, type ReactNode, useId, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Checkbox, SelectField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useAfterPause } from '@/components/ui/use-polling'
import type { TestResult } from '@/lib/platform/models/probe'
import type { CatalogEntry, ModelInfo, ReportedLimits } from '@/lib/platform/models/types'
import { WindowFacts } from './window-facts'

export interface ModelActions {
  /** With no id it adds one. */
  save(id: string | null, input: unknown): Promise<Outcome>
  remove(id: string): Promise<Outcome>
  test(id: string): Promise<Outcome<TestResult>>
  askWindow(input: unknown): Promise<Outcome<ReportedLimits>>
  findEntry(model: string, baseUrl: string): Promise<Outcome<CatalogEntry | null>>
}

const PAUSE_MS = 200

/** The entry for what is being typed: `null` if there is none, `undefined` while that is not known. */
function useCatalogEntry(
  model: string,
  baseUrl: string,
  findEntry: ModelActions['findEntry'],
): CatalogEntry | null | undefined {
  const found = useAfterPause(`${model} ${baseUrl}`, PAUSE_MS, async () => {
    // Saving reports a server that does not answer.
    const outcome = model.trim() ? await findEntry(model, baseUrl).catch(() => null) : null
    return outcome?.ok ? { model, entry: outcome.value } : null
  })
  return found?.model === model ? found.entry : undefined
}

const USUAL_URLS = {
  DashScope: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
  DeepSeek: 'https://api.deepseek.com',
  'Zhipu AI': 'https://open.bigmodel.cn/api/paas/v4',
  'Moonshot AI': 'https://api.moonshot.cn/v1',
  OpenAI: 'https://api.openai.com/v1',
  Anthropic: 'https://api.anthropic.com/v1',
  Ollama: 'http://localhost:11434/v1',
  vLLM: 'http://localhost:8000/v1',
}

function typedFrom(stored?: ModelInfo) {
  const own = stored && stored.contextWindowSource !== 'catalog'
  return {
    provider: stored?.provider ?? ('openai-compatible' as string),
    model: stored?.model ?? '',
    baseUrl: stored?.baseUrl ?? '',
    apiKey: '',
    contextWindow: own ? String(stored.contextWindow) : '',
    outputLimit: String(stored?.overrides.outputLimit ?? ''),
    inputPrice: String(stored?.overrides.inputPrice ?? ''),
    outputPrice: String(stored?.overrides.outputPrice ?? ''),
  }
}

/** Takes `991,000`. What is no number stays text, for the server to refuse by name. */
function numberOf(text: string): number | string | null {
  const plain = text
    .normalize('NFKC')
    .trim()
    .replace(/(?<=\d)[, ](?=\d{3}(?!\d))/g, '')
  return plain === '' ? null : /^\d*\.?\d+$/.test(plain) ? Number(plain) : text
}

/** Changes `stored`, or without it adds a model. */
export function ModelForm({ stored, actions }: { stored?: ModelInfo; actions: ModelActions }): ReactNode {
  const t = useTranslations('models')
  const format = useFormatter()
  const urls = useId()
  const [typed, setTyped] = useState(() => typedFrom(stored))
  const [reported, setReported] = useState(stored?.contextWindowSource === 'provider' ? typed : null)
  const [dropKey, setDropKey] = useState(false)
  const asking = useAction()
  const { provider, model, baseUrl } = typed
  const looked = useCatalogEntry(model, baseUrl, actions.findEntry)
  const moved = stored !== undefined && baseUrl.trim().replace(/\/+$/, '') !== stored.baseUrl
  const catalog = stored?.model === model && !moved ? stored.catalog : looked
  const asked = (['model', 'baseUrl', 'contextWindow'] as const).every(
    (key) => reported?.[key] === typed[key],
  )
  const server = { provider, model, baseUrl, apiKey: typed.apiKey || (dropKey ? null : undefined) }
  const [ownWindow, ownOutput] = [numberOf(typed.contextWindow), numberOf(typed.outputLimit)]
  const window = ownWindow ?? catalog?.contextWindow
  const source = asked ? 'provider' : 'admin'

  const bind = (key: keyof typeof typed) => ({
    'data-field': key,
    value: typed[key],
    onChange: ({ target }: ChangeEvent<{ value: string }>) => setTyped({ ...typed, [key]: target.value }),
  })
  const figure = (key: keyof typeof typed, listed?: number | null) => ({
    ...bind(key),
    inputMode: 'decimal' as const,
    autoComplete: 'off',
    placeholder: listed ? format.number(listed) : undefined,
  })

  function ask(): void {
    asking.run(
      () => actions.askWindow({ ...server, id: stored?.id }),
      ({ contextWindow, outputLimit }) => {
        const told = {
          contextWindow: String(contextWindow),
          ...(outputLimit && { outputLimit: String(outputLimit) }),
        }
        setReported({ ...typed, ...told })
        setTyped((now) => ({ ...now, ...told }))
      },
    )
  }

  return (
    <ActionForm
      action={() =>
        actions.save(stored?.id ?? null, {
          ...server,
          contextWindow: ownWindow,
          contextWindowSource: source,
          outputLimit: ownOutput,
          inputPrice: numberOf(typed.inputPrice),
          outputPrice: numberOf(typed.outputPrice),
        })
      }
      secondary={
        <Button busy={asking.pending} disabled={!model || !baseUrl} onClick={ask}>
          {t('askWindow')}
        </Button>
      }
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          label={t('provider')}
          options={[
            ['openai-compatible', t('openAiCompatible')],
            ['anthropic', 'Anthropic'],
          ]}
          {...bind('provider')}
        />
        <TextField label={t('model')} autoComplete="off" spellCheck={false} required {...bind('model')} />
      </div>
      <TextField label={t('baseUrl')} list={urls} placeholder="https://…/v1" required {...bind('baseUrl')} />
      <datalist id={urls}>
        {Object.entries(USUAL_URLS).map(([name, url]) => (
          <option key={name} value={url} label={name} />
        ))}
      </datalist>
      <TextField
        label={t('apiKey')}
        hint={t(stored?.hasKey ? (moved ? 'keyAgain' : 'keepKey') : 'keyHint')}
        type="password"
        autoComplete="new-password"
        {...bind('apiKey')}
      />
      {stored?.hasKey && !typed.apiKey && (
        <Checkbox
          label={t('dropKey')}
          checked={dropKey}
          onChange={({ target }) => setDropKey(target.checked)}
        />
      )}
      <div className="grid grid-cols-2 gap-4">
        <TextField label={t('contextWindow')} {...figure('contextWindow', catalog?.contextWindow)} />
        <TextField label={t('outputLimit')} {...figure('outputLimit', catalog?.outputLimit)} />
        <TextField
          label={t('inputPrice')}
          note={t('priceUnit')}
          {...figure('inputPrice', catalog?.price?.input)}
        />
        <TextField
          label={t('outputPrice')}
          note={t('priceUnit')}
          {...figure('outputPrice', catalog?.price?.output)}
        />
      </div>
      <div aria-live="polite" className="min-h-24 space-y-2 rounded-md bg-subtle p-3">
        {typeof window === 'number' && window > 0 ? (
          <WindowFacts
            contextWindow={window}
            contextWindowSource={ownWindow === null ? 'catalog' : source}
            outputLimit={typeof ownOutput === 'number' ? ownOutput : (catalog?.outputLimit ?? null)}
            catalog={catalog ?? null}
          />
        ) : (
          catalog === null && <Callout tone="unknown">{t('unknownModel')}</Callout>
        )}
        <p className="text-muted text-xs">{t('compactRule')}</p>
      </div>
      <FailureNote failure={asking.failure} />
    </ActionForm>
  )
}
