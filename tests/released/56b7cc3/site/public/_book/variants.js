addEventListener("DOMContentLoaded", () => {const SCHEME=/\(\s*prefers-color-scheme\s*:\s*(dark|light)\s*\)/g;
const root=document.documentElement;
const sources=[...document.querySelectorAll("source")].map((source) => {return{source,media:source.media};
});
function showVariants(scheme){for(const{source,media}of sources){const decided=media.replace(SCHEME,(query,wanted)=>{if(!scheme)return query;
return wanted===scheme?`(${query} or (width))` : `(${query} and (width: 0))`;
});
if(source.media !==decided)source.media=decided;
}
}
const followSwitch=()=> showVariants(root.dataset.theme);
new MutationObserver(followSwitch).observe(root,{attributeFilter:["data-theme"] });
addEventListener("beforeprint", () => showVariants("light"));
addEventListener("afterprint", followSwitch);
followSwitch();
});
