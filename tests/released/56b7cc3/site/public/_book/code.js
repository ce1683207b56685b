(()=>{function textToCopy(pre){return typeof rbSession==="object" ? rbSession.textToCopy(pre) : (pre.textContent ?? "");
}
function wrapButton(pre){const button=document.createElement("button");
button.type="button";
button.className="wrap-btn";
button.textContent="Wrap";
button.ariaPressed="false";
button.hidden=true;
button.addEventListener("click", () => {button.ariaPressed=String(pre.classList.toggle("is-wrapped"));
});
const update=()=>{button.hidden=button.ariaPressed==="false" && pre.scrollWidth <= pre.clientWidth;
};
new ResizeObserver(update).observe(pre);
return button;
}
addEventListener("DOMContentLoaded", () => {for(const block of document.querySelectorAll(".code-block")) {const pre=block.querySelector("pre");
if(!pre||block.querySelector(".copy-btn[data-ready]")) continue;
block.querySelector(".copy-btn")?.remove();
const copyButton=rbClipboard.button("Copy", () => textToCopy(pre));
copyButton.className="copy-btn";
copyButton.dataset.ready="";
const tools=document.createElement("div");
tools.className="code-tools";
tools.append(wrapButton(pre),copyButton);
const header=block.querySelector(".code-block-header");
if(header)header.append(tools);
else block.prepend(tools);
}
});
})();
