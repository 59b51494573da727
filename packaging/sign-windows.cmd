@rem Signs one file. WINDOWS_SIGNTOOL is signtool's path, and WINDOWS_CERTIFICATE_SHA1 names a certificate in the user's store.
@"%WINDOWS_SIGNTOOL%" sign /sha1 %WINDOWS_CERTIFICATE_SHA1% /fd SHA256 /td SHA256 /tr http://timestamp.digicert.com /d Askfirst "%~1"
