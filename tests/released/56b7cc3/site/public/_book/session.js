const rbSession=(()=>{const PROMPTS=[
/[$%❯]/,/\S+@\S+[$#%]/, // ann@box:~$
/\[\S+@.+?\][$#]/, // [ann@box ~]$
/[~/]\S* ?\$|(?:ba)?sh-[\d.]+[$#]/, // ~/tool $, bash-5.2#
/PS .*?>/,].map((prompt)=> prompt.source);
const USER_PROMPT=new RegExp(`^(?:\\(\\S+\\) )?(?:${PROMPTS.join("|")})(?: |$)`);
const CONTINUATION=/^>(?: |$)/;
const HERE_DOCUMENT=/(?<!<)<<(?!<)-?\s*\\?(['"]?)([A-Za-z_][\w.-]*)\1/g;
const ROOT_PROMPT=/^# (?=[a-z./]|\w+=)/;
const PROSE=/ (?:an?|the|to|your?|this|is|or|and|with) /;
const SHELL_SYNTAX=/^# \S+ --?\w| (?:\||>>?|&&) /;
function rootPrompt(line){const unquoted=line.replace(/"[^"]*"|(?<= )'[^']*'/g, "");
const isRemark=PROSE.test(unquoted)&&!SHELL_SYNTAX.test(unquoted);
return isRemark?null:ROOT_PROMPT.exec(line);
}
function isUnfinished(command){if(/(\\|\||&&)\s*$/.test(command)) return true;
const bare=command.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<=^|\s)#[^\n]*/gs, "");
const count=(pattern)=> bare.match(pattern)?.length??0;
const opened=count(/(^|[;&|]|\b(do|then|else) )\s*(for|while|until|if|case)\b|[({]/gm);
const closed=count(/(^|[;&])\s*(done|fi|esac)\b|}/gm);
const brackets=Math.min(count(/\)/g), count(/\(/g));
return /['"]/.test(bare) || opened > closed + brackets;
}
function readCommand(first,lines){const takeLine=()=>(lines.shift()??"").replace(CONTINUATION, "");
const whole=[];
let syntax="";
for(let line=first;;line=takeLine()){whole.push(line);
syntax +=line;
for(const[,,end]of line.matchAll(HERE_DOCUMENT)){const last=lines.findIndex((next)=> next.replace(CONTINUATION,"").trim() === end);
const body=lines.splice(0,last + 1);
const hasPrompts=body.every((next)=> CONTINUATION.test(next));
whole.push(...body.map((next)=>(hasPrompts?next.replace(CONTINUATION,"") : next)));
}
if(!lines.length||USER_PROMPT.test(lines[0])||!isUnfinished(syntax))break;
syntax +="\n";
}
return whole.join("\n");
}
function textToCopy(pre){const text=pre.textContent??"";
const lines=text.split("\n");
const language=pre.querySelector("code")?.className ?? "";
const isSession=/console|session|terminal/.test(language);
const isScript=!isSession&&/-(ba|z|k|fi)?sh(ell)?\b/.test(language);
if(!isSession){const first=lines.find((line)=> line.trim()&&!(isScript&&line.startsWith("#")));
if(!first?.startsWith("$ ")) return text;
}
const hasOutput=!isScript||lines.filter((line)=> USER_PROMPT.test(line)).length > 1;
const commands=[];
while(lines.length){const line=lines.shift()??"";
const prompt=USER_PROMPT.exec(line)??(isSession?rootPrompt(line):null);
if(prompt)commands.push(readCommand(line.slice(prompt[0].length),lines));
else if(!hasOutput)commands.push(line);
}
return commands.join("\n").trimEnd() || text;
}
return{textToCopy};
})();
