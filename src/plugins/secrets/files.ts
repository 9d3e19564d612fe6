import { homedir } from "node:os"

/** Secret files below the home folder. A folder stands for the files in it. */
export const HOME_SECRETS = [
  ".ssh",
  ".aws/credentials",
  ".aws/sso/cache",
  ".aws/cli/cache",
  ".azure/accessTokens.json",
  ".azure/msal_token_cache.json",
  ".cache/huggingface/token",
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".claude/.credentials.json",
  ".codex/auth.json",
  ".composer/auth.json",
  ".config/composer/auth.json",
  ".config/doctl/config.yaml",
  ".config/gcloud/access_tokens.db",
  ".config/gcloud/application_default_credentials.json",
  ".config/gcloud/credentials.db",
  ".config/gcloud/legacy_credentials",
  ".config/gh/hosts.yml",
  ".config/git/credentials",
  ".config/glab-cli/config.yml",
  ".config/hub",
  ".config/rclone/rclone.conf",
  ".config/sops/age/keys.txt",
  ".config/stripe/config.toml",
  ".databrickscfg",
  ".docker/config.json",
  ".fly/config.yml",
  ".gem/credentials",
  ".git-credentials",
  ".gnupg/private-keys-v1.d",
  ".gnupg/secring.gpg",
  ".kube/config",
  ".local/share/keyrings",
  ".local/share/opencode/auth.json",
  ".local/share/opencode/mcp-auth.json",
  ".local/share/plugspan/pets",
  ".m2/settings.xml",
  ".my.cnf",
  ".netrc",
  ".npmrc",
  ".password-store",
  ".pgpass",
  ".pulumi/credentials.json",
  ".pypirc",
  ".s3cfg",
  ".terraform.d/credentials.tfrc.json",
  ".vault-token",
  "Library/Keychains",
]

/** Files that may be read, but often hold a token among their settings. */
export const HOME_MIXED = [".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".gitconfig", ".yarnrc.yml"]
const MIXED_NAME = /^(?:\.envrc|\.npmrc|\.yarnrc\.yml|.*\.tfvars)$/

const DOTENV_NAME = /^\.env(?:[._-].*|~)?$|\.env$|^\.dev\.vars(?:\..*)?$/
const CREDENTIALS_NAME =
  /^(?:[._]netrc|\.pgpass|\.git-credentials|\.pypirc|\.htpasswd|\.vault[-_](?:token|pass.*)|\.secrets?|kubeconfig(?:\.ya?ml)?|id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*(?:\.bak|\.old)?|ssh_host_\w+_key)$|\.(?:tfstate(?:\.backup)?|kdbx|kubeconfig)$/
/** Names that test data and templates share with the real thing. */
const KEY_NAME =
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore)$|^\.?(?:secrets?|credentials)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|txt|properties|tfvars)$|(?:service[-_]?account|client_secret|adminsdk|(?:sa|gcp)[-_]key|[-_]credentials).*\.json$/
const PUBLIC_KEY_NAME =
  /(?:^|[._-])(?:ca|cacert|certs?|certificates?|(?:full)?chain|crt|csr|pub|public|pubkey|bundle|dhparams?)[._-](?!.*key)/
const TEMPLATE_NAME =
  /(?:^|[._-])(?:examples?|sample|template|tmpl|tpl|dist|defaults?|schema|enc|encrypted|sops)(?:$|[._-])|\.(?:[cm]?[jt]sx?|py|rb|go|md|pub|gpg|age)$|^(?:process|import\.meta)\.env$/
const TEST_DATA =
  /\/(?:fixtures?|__fixtures__|testdata|templates|locales|i18n|node_modules|site-packages)\/|^\/(?:etc\/ssl\/certs|usr)\//
const PUBLIC_IN_SSH = /\/\.ssh\/(?:config(?:\.d\/.*)?|known_hosts.*|authorized_keys2?|allowed_signers|.*\.pub)$/
const SYSTEM_SECRET =
  /\/plugspan\/pets\/|\/opencode\/(?:mcp-)?auth\.json$|^\/etc\/g?shadow-?$|^\/proc\/[^/]+\/environ$|^\/(?:var\/)?run\/secrets\/./

// A project's own .npmrc holds settings, so that one counts only in a home folder.
const inAnyFolder = HOME_SECRETS.filter((name) => name !== ".npmrc").map((name) => name.replaceAll(".", "\\."))
const WELL_KNOWN = new RegExp(
  `/(?:${inAnyFolder.join("|")})(?:/|(?:\\.(?:bak|backup|old|orig))?$)|^/(?:root|(?:home|Users)/[^/]+)/\\.npmrc$`,
)

export const withSlashes = (file: string): string => (process.platform === "win32" ? file.replaceAll("\\", "/") : file)

export const homeFolder = (): string => withSlashes(process.env.HOME || homedir())

/** Whether the content of the file at this absolute path is secret. Only the name is looked at. */
export function isSecretFile(path: string): boolean {
  const file = withSlashes(path)
  const name = file.slice(file.lastIndexOf("/") + 1).toLowerCase()
  if (DOTENV_NAME.test(name) || CREDENTIALS_NAME.test(name)) return !TEMPLATE_NAME.test(name)
  if (WELL_KNOWN.test(file)) return !PUBLIC_IN_SSH.test(file)
  if (KEY_NAME.test(name)) return !TEMPLATE_NAME.test(name) && !PUBLIC_KEY_NAME.test(name) && !TEST_DATA.test(file)
  return name === ".npmrc" ? file === `${homeFolder()}/.npmrc` : SYSTEM_SECRET.test(file)
}

export const isMixedFile = (name: string): boolean => MIXED_NAME.test(name)
