; The installer for Windows. `scripts/package` defines VERSION, FROM (a folder with all that is to
; be installed), ICON and OUT, and SIGN if there is a certificate.
;
; Hosts run askfirst.exe all day, so it must be there at every moment. That rules out Tauri's
; script, which upgrades by running the uninstaller. Here nothing changes until every new file is
; on the disk, and no step after that asks the person anything.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Askfirst"
!define APP "$INSTDIR\askfirst-tray.exe"
!define SHORTCUT "$SMPROGRAMS\Askfirst.lnk"
!define INCOMING "$INSTDIR\setup-incoming"
; A program that runs cannot be overwritten or deleted, but it can be moved.
!define REPLACED "$INSTDIR\setup-replaced"

Name Askfirst
OutFile "${OUT}"
; The default home is this folder too, so nothing here may delete what it did not put there.
InstallDir "$LOCALAPPDATA\Askfirst"
InstallDirRegKey HKCU "${LISTING}" UninstallString
BrandingText "Askfirst ${VERSION}"
!ifdef SIGN
  !finalize '${SIGN} "%1"' = 0
  !uninstfinalize '${SIGN} "%1"' = 0
!endif

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "Askfirst asks you before an AI app's tool runs.$\n$\nIt is installed for you alone, and needs no administrator. If you have it already, your approvals and settings stay, and your AI apps can stay open."
!define MUI_FINISHPAGE_RUN "${APP}"
!define MUI_FINISHPAGE_RUN_TEXT "Open Askfirst"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Askfirst first puts your AI apps' settings back, so that their servers run without it. Your approvals and the log stay on this computer."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Var File
Var Search
Var Aside
Var ExitCode
Var WasRunning

!macro Askfirst folder words
  nsExec::ExecToLog '"${folder}\askfirst.exe" ${words}'
  Pop $ExitCode
!macroend

; Inserts a macro once for each file in a folder, with its name in $File.
!macro EachFile folder body
  FindFirst $Search $File "${folder}\*"
  ${DoWhile} $File != ""
    ${If} $File != "."
    ${AndIf} $File != ".."
      !insertmacro ${body}
    ${EndIf}
    FindNext $Search $File
  ${Loop}
  FindClose $Search
!macroend

; Makes a new folder for the files that give way. Earlier ones go, unless they still run.
!macro MakeAside
  RMDir /r "${REPLACED}"
  CreateDirectory "${REPLACED}"
  GetTempFileName $Aside "${REPLACED}"
  Delete $Aside
  CreateDirectory $Aside
!macroend

!macro NoteIfRunning
  !insertmacro Askfirst $INSTDIR status
  StrCpy $WasRunning $ExitCode
!macroend

; As a shim starts it, with no window.
!macro StartAgain
  ${If} $WasRunning == 0
    !insertmacro Askfirst $INSTDIR start-gate
  ${EndIf}
!macroend

!macro Swap
  ClearErrors
  ${If} ${FileExists} "$INSTDIR\$File"
    Rename "$INSTDIR\$File" "$Aside\$File"
  ${EndIf}
  Rename "${INCOMING}\$File" "$INSTDIR\$File"
  ${If} ${Errors}
    StrCpy $ExitCode 1
  ${EndIf}
!macroend

!macro SwapBack
  Rename "$INSTDIR\$File" "${INCOMING}\$File"
  Rename "$Aside\$File" "$INSTDIR\$File"
!macroend

Function Fail
  SetOutPath $INSTDIR
  RMDir /r "${INCOMING}"
  MessageBox MB_ICONSTOP "Askfirst's files in $INSTDIR could not be written. Nothing was changed.$\n$\nCheck the free space, close any program that has them open, and try again." /SD IDOK
  Abort
FunctionEnd

Section
  RMDir /r "${INCOMING}"
  ClearErrors
  SetOutPath "${INCOMING}"
  SetOverwrite try
  File "${FROM}\*"
  WriteUninstaller "${INCOMING}\uninstall.exe"
  ${If} ${Errors}
    Call Fail
  ${EndIf}
  SetOutPath $INSTDIR

  !insertmacro NoteIfRunning
  !insertmacro MakeAside
  StrCpy $ExitCode 0
  !insertmacro EachFile "${INCOMING}" Swap
  ${If} $ExitCode != 0
    !insertmacro EachFile $Aside SwapBack
    Call Fail
  ${EndIf}
  RMDir "${INCOMING}"

  ; Only the old command is sure to speak the old gate's protocol. It lets running calls finish.
  ${If} $WasRunning == 0
    !insertmacro Askfirst $Aside quit
  ${EndIf}
  !insertmacro StartAgain
  RMDir /r "${REPLACED}"

  CreateShortcut "${SHORTCUT}" "${APP}"
  WriteRegStr HKCU "${LISTING}" DisplayName Askfirst
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon '"${APP}"'
  WriteRegStr HKCU "${LISTING}" Publisher "The Askfirst authors"
  WriteRegStr HKCU "${LISTING}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

!macro Remove name
  Rename "$INSTDIR\${name}" "$Aside\${name}"
!macroend

Section Uninstall
  SetOutPath $TEMP
  ; While the app runs, a command may not unprotect.
  !insertmacro NoteIfRunning
  !insertmacro Askfirst $INSTDIR quit
  !insertmacro Askfirst $INSTDIR "unprotect --yes"
  ${If} $ExitCode != 0
  ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_ICONEXCLAMATION|MB_DEFBUTTON2 "Some servers are still protected, and will not start without Askfirst. To put them back, choose No, and then $\"Unprotect everything$\" in Askfirst's window.$\n$\nRemove Askfirst all the same?" /SD IDNO IDNO`
    !insertmacro StartAgain
    Abort
  ${EndIf}

  ExecWait '"${APP}" --forget'
  Delete "${SHORTCUT}"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro MakeAside
  !insertmacro Remove askfirst.exe
  !insertmacro Remove askfirst-tray.exe
  !insertmacro Remove askfirst-shim.exe
  !insertmacro Remove askfirst.png
  !insertmacro Remove LICENSES.txt
  !insertmacro Remove WebView2Loader.dll
  !insertmacro Remove uninstall.exe
  RMDir /r "${REPLACED}"
  ${If} ${FileExists} "${REPLACED}"
    ; A host still runs a shim.
    WriteRegStr HKCU "Software\Microsoft\Windows\CurrentVersion\RunOnce" Askfirst '"$SYSDIR\cmd.exe" /c rmdir /s /q "${REPLACED}"'
  ${EndIf}
  RMDir $INSTDIR
SectionEnd
