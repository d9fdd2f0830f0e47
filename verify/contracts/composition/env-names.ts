import { cordisTrial, experiment } from '../plugins/boot.ts'

const STEERING = [
  'PATH HOME USERPROFILE SHELL EDITOR VISUAL PAGER BROWSER',
  'NODE_OPTIONS NODE_PATH LD_PRELOAD LD_LIBRARY_PATH LD_AUDIT BASH_ENV ENV SHELLOPTS BASHOPTS',
  'PERL5OPT PERL5LIB PYTHONSTARTUP PYTHONPATH PYTHONHOME RUBYOPT RUBYLIB',
  'JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS',
  'GIT_SSH GIT_SSH_COMMAND GIT_EXTERNAL_DIFF GIT_PAGER GIT_EDITOR GIT_ASKPASS SSH_ASKPASS',
  'GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_COUNT',
  'DEEPSEEK_BASE_URL DEEPSEEK_SEARCH_BASE_URL HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY',
  'SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED',
  'DSH_ANY XDG_ANY DYLD_ANY BASH_FUNC_ANY',
].flatMap((names) => names.split(' '))

export default cordisTrial({
  id: 'composition/env-file-names',
  claim:
    "A project's `.env` may set none of the variables that choose what code programs load, what Git runs, or which proxy and certificates are trusted.",
  source: 'apps/cli/reference/README.md',
  given: { prefix: '' },
  act: (desk, { prefix }) =>
    experiment('envFiles')(desk, { folder: desk.path, names: [...STEERING.map((name) => prefix + name), 'TIDE_PATH'] }),
  expected: { accepted: ['TIDE_PATH'] },
  control: { why: 'The variables have other names.', given: { prefix: 'MY_' }, mustFail: ['accepted'] },
})
