import type { Catalog, CatalogEntry, CatalogProvider } from '../types'

/** Whose entry stands for a family of models at an address that the catalog does not know. */
const MAKERS: [RegExp, string[]][] = [
  [/^(qwen|qwq|qvq)/, ['alibaba-cn', 'alibaba']],
  [/^deepseek/, ['deepseek']],
  [/^claude/, ['anthropic']],
  [/^(gpt|o\d)/, ['openai']],
  [/^glm/, ['zhipuai', 'zai']],
  [/^(kimi|moonshot)/, ['moonshotai-cn', 'moonshotai']],
  [/^llama/, ['llama', 'meta']],
  [/^minimax/, ['minimax-cn', 'minimax']],
  [/^(gemini|gemma)/, ['google']],
  [/^(mistral|ministral|magistral|codestral|devstral)/, ['mistral']],
  [/^grok/, ['xai']],
]

/** As vLLM and gateways write it: `Qwen/Qwen3-32B`. Under anyone else's name it may be an altered model. */
const MAKER_PREFIX =
  /^(qwen|alibaba(-cn)?|dashscope|deepseek(-ai)?|anthropic|openai|z-?ai(-org)?|zhipu(ai)?|moonshot(ai)?|meta(-llama)?|minimax(ai)?|google|mistral(ai)?|x-?ai)\//

/** What to use in place of a name that the provider has retired. Elsewhere the name may live on. */
export function successorOf({ model, baseUrl }: { model: string; baseUrl: string }): string | null {
  const retired = URL.parse(baseUrl)?.host === 'api.deepseek.com' && /^deepseek-(chat|reasoner)$/i.test(model)
  return retired ? 'deepseek-flash' : null
}

/** Only the very name counts, in any case: `qwen3.6-plus-latest` and `qwen3:8b` may have any window. */
export function findEntry(catalog: Catalog, name: string, baseUrl: string): CatalogEntry | null {
  const model = name.trim().toLowerCase()
  return entryNamed(catalog, model, baseUrl) ?? entryNamed(catalog, model.replace(MAKER_PREFIX, ''), baseUrl)
}

function entryNamed(catalog: Catalog, model: string, baseUrl: string): CatalogEntry | null {
  const makers = MAKERS.find(([family]) => family.test(model))?.[1].flatMap((id) => catalog[id] ?? []) ?? []
  const here = providersAt(catalog, baseUrl)
  const provider = [...here, ...makers].find(({ models }) => Object.hasOwn(models, model))
  const listing = provider?.models[model]
  if (!provider || !listing) return null
  const sameProvider = here.includes(provider)
  return {
    contextWindow: listing.window,
    outputLimit: listing.output ?? null,
    // The maker's price says nothing of what a reseller or an own server costs.
    price: (sameProvider && listing.price) || null,
    fixedTemperature: listing.fixedTemperature === true,
    listedBy: provider.name,
    sameProvider,
  }
}

/** One host may serve several plans under different paths; the one with this very path comes first. */
function providersAt(catalog: Catalog, baseUrl: string): CatalogProvider[] {
  const url = URL.parse(baseUrl)
  // Whatever listens on this machine's port is not known to be the program that the catalog lists there.
  if (!url || /^(localhost|127\.|\[::1\])/.test(url.hostname)) return []
  const sameHost = Object.values(catalog).filter(({ api }) => api && URL.parse(api)?.host === url.host)
  const exact = sameHost.filter(({ api }) => api?.replace(/\/+$/, '') === baseUrl)
  return [...new Set([...exact, ...sameHost])]
}
