"""A page on another site that frames the app as the Hub does, and sizes the frame as it is told."""

from harness.loopback import Reply

# The host's side of iframe-resizer's messages.
PAGE = """<!doctype html><body style="margin: 0"><header style="height: 50px">Hub</header>
<iframe id="space" src="URL" scrolling="no" style="border: 0; display: block; width: 100%"
  sandbox="allow-downloads allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox
  allow-same-origin allow-scripts"></iframe>
<script>
const tell = (text) => space.contentWindow.postMessage(`[iFrameSizer]${text}`, "*");
const begin = () => tell("space:8:false:false:32:true:true:null:bodyOffset:null:null:0:false:parent:scroll:true");
space.onload = begin;
onmessage = ({ data }) => {
  if (data === "[iFrameResizerChild]Ready") return begin();
  const [, height, , kind] = String(data).split(":");
  const view = { clientHeight: innerHeight, offsetTop: space.offsetTop, scrollTop: scrollY };
  if (kind === "pageInfo") tell(`pageInfo:${JSON.stringify(view)}`);
  else if (Number(height) && kind !== "scrollTo") space.style.height = `${height}px`;
};
</script>"""  # noqa: E501


def hub_page(serve, url):
    return serve({"/": Reply(PAGE.replace("URL", url))}).url.replace("127.0.0.1", "localhost")
