; Additions to Tauri's installer for Windows.

!macro NSIS_HOOK_PREINSTALL
  ; Hosts keep shims running. A running program cannot be overwritten, but it can be renamed.
  Delete "$INSTDIR\askfirst.*.old"
  System::Call "kernel32::GetTickCount() i .r0"
  Rename "$INSTDIR\askfirst.exe" "$INSTDIR\askfirst.$0.old"
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  ${If} $UpdateMode <> 1
    MessageBox MB_YESNO|MB_ICONQUESTION "Servers that Askfirst protects will not start without it.$\n$\nUnprotect everything first? Choose No if you are only upgrading." /SD IDNO IDNO askfirst_done
    nsExec::ExecToLog '"$INSTDIR\askfirst.exe" quit'
    Pop $0
    nsExec::ExecToLog '"$INSTDIR\askfirst.exe" unprotect --yes'
    Pop $0
    StrCmp $0 "0" askfirst_done
    MessageBox MB_OKCANCEL|MB_ICONEXCLAMATION "Some servers are still protected. Cancel, and choose $\"Unprotect everything$\" in Askfirst's window, or remove Askfirst anyway." /SD IDOK IDOK askfirst_done
    Abort
    askfirst_done:
  ${EndIf}
  Delete "$INSTDIR\askfirst.*.old"
!macroend
